import { hostNamed } from "../hosts/hosts.ts";
import type { Ancestor } from "../hosts/sessions.ts";
import type { Link } from "../model/entry.ts";
import type { Handoff } from "../model/handoff.ts";
import { BUILD } from "../model/version.ts";
import { takeBack } from "../record/take_back.ts";
import { detach, loadProgress } from "../store/handoffs.ts";
import { fileKey } from "../store/paths.ts";
import {
  type Base,
  basesLength,
  type Cursor,
  type Followed,
  freshCursor,
  type Progress,
} from "../store/progress.ts";
import { freshProgress } from "./fold.ts";
import type { Session } from "./locate.ts";
import { probe } from "./probe.ts";

/** Whether a linked transcript now has other words before the place at which it was left. */
export function isRewritten({ host, path = "", end = 0, seal }: Link): boolean {
  const storage = hostNamed(host)?.sessions.storage;
  const extent = seal ? storage?.extentOf(path) : undefined;
  return !!extent && !extent.packed && extent.size >= end && seal !== storage?.sealOf(path, end);
}

/** Looks for the transcript that a link names. One that no longer holds what the link needs counts as gone. */
export async function findAncestor({ link, from }: Followed): Promise<Ancestor> {
  const sessions = hostNamed(link.host ?? from.host)?.sessions;
  const { id, path = "", end = 0 } = await sessions?.ancestor(link, from.path) ?? { id: link.id };
  const extent = sessions?.storage.extentOf(path);
  const holds = extent && (extent.packed || extent.size >= end) && !isRewritten({ ...link, path });
  return holds ? { id, path, end } : { id };
}

/** Whether an earlier transcript is still as it was read. */
export function isAsRead({ host, path, length, seal }: Base): boolean {
  const storage = hostNamed(host)?.sessions.storage;
  return !!storage?.extentOf(path) && (seal === undefined || seal === storage.sealOf(path, length));
}

/** Whether a chain can be folded anew, as each of its earlier transcripts is as it was read. */
export function isIntact({ bases }: Pick<Cursor, "bases">): boolean {
  return bases.every(isAsRead);
}

/** Points a chain at those of its earlier transcripts that the host has moved, archived or compressed since. */
export async function followMoves({ bases }: Pick<Cursor, "bases">): Promise<void> {
  for (const base of bases) {
    const { host, session: id, path, length: end, seal } = base;
    const storage = hostNamed(host)?.sessions.storage;
    if (!path || !storage || storage.extentOf(path)) continue;
    const { path: moved } = await findAncestor({ link: { host, id, path, end, seal }, from: { host, path } });
    if (moved) Object.assign(base, { path: moved, seal: storage.sealOf(moved, end) });
  }
}

/** The earlier transcripts that a chain lacks now, by their sessions' ids. Of a `stored` one the record has all but tool output. */
export function missingAncestors(
  { links, bases }: Pick<Cursor, "links" | "bases">,
): { id: string; stored?: boolean }[] {
  const goneSince = bases.filter((base) => base.path && !isAsRead(base));
  return [
    ...links.flatMap(({ missing, stored }) => missing === undefined ? [] : [{ id: missing, stored }]),
    ...[...new Set(goneSince.map(({ session }) => session))].map((id) => ({ id, stored: true })),
  ];
}

/** The position in a stored record at which a link leaves it; undefined if the record is not of that ancestor. */
function pointIn({ handoff, cursor }: Progress, { link }: Followed, id: string): number | undefined {
  const isAncestor = handoff.session_id === id;
  if (link.compaction) {
    const at = handoff.compactions.find((compaction) => compaction.id === link.compaction)?.at;
    return at ?? (isAncestor ? cursor.offset : undefined);
  }
  const paths = [...cursor.bases.map(({ path }) => path), handoff.transcript_path];
  const named = paths.findIndex((path) => path === link.path || path.includes(`${link.id}.`));
  const index = named === -1 && isAncestor ? paths.length - 1 : named;
  return index === -1
    ? undefined
    : basesLength({ bases: cursor.bases.slice(0, index) }) + (link.end ?? Infinity);
}

function adopted(handoff: Handoff, { host, id, path }: Session): Handoff {
  return { ...handoff, host: host.name, session_id: id, transcript_path: path };
}

/** Starts a session from a stored record, up to where its ancestor was left: the ancestor's, or an heir's. */
async function fromRecord(
  session: Session,
  met: Followed,
  chain: Pick<Cursor, "bases" | "links">,
): Promise<Progress | undefined> {
  const id = met.missing ?? "";
  const heirs = [
    ...chain.bases.slice(0, 1).map((base) => base.session),
    ...session.cached ? [session.id] : [],
  ];
  for (const key of await Promise.all([...isRewritten(met.link) ? [] : [id], ...heirs].map(fileKey))) {
    const stored = loadProgress(key);
    const point = stored && pointIn(stored, met, id);
    if (!stored || point === undefined) continue;
    const length = Math.min(point, stored.cursor.offset);
    stored.loadStory?.();
    takeBack(stored.handoff, { start: length, end: Infinity });
    met.stored = true;
    const base = { host: stored.handoff.host, session: id, path: "", length, cleared: met.link.fresh };
    return {
      handoff: adopted(stored.handoff, session),
      cursor: freshCursor({ ...chain, bases: [base, ...chain.bases], offset: length }),
      ledger: stored.ledger.before(length),
    };
  }
}

/** Goes on from an ancestor's stored record, if that is the only copy of what came before its transcript. */
async function fromOnlyCopy(
  session: Session,
  { base, bases, links }: Pick<Cursor, "bases" | "links"> & { base: Base },
): Promise<Progress | undefined> {
  const stored = base.session !== (bases[0]?.session ?? session.id) &&
    loadProgress(await fileKey(base.session));
  if (!stored || stored.handoff.transcript_path !== base.path) return undefined;
  const { handoff, cursor } = stored;
  await followMoves(cursor);
  if (!cursor.quotes || isIntact(cursor)) return undefined;
  detach(stored);
  const offset = Math.min(cursor.offset, basesLength(cursor) + base.length);
  takeBack(handoff, { start: offset, end: Infinity });
  const { reader, memo, overlaps } = cursor;
  return {
    handoff: adopted(handoff, session),
    cursor: freshCursor({
      offset,
      bases: [...cursor.bases, base, ...bases],
      links: [...links, ...cursor.links],
      dead: cursor.dead.filter(({ end }) => end <= offset),
      ...offset === cursor.offset && { memo, overlaps, reader: cursor.build === BUILD ? reader : undefined },
    }),
    ledger: stored.ledger.before(offset),
  };
}

/** Starts a session's fold again, with the ancestor that a link names before its chain. */
export async function withAncestor(
  session: Session,
  { cursor, met }: { cursor: Cursor; met: Followed },
): Promise<Progress> {
  const chain = { bases: cursor.bases, links: [...cursor.links, met] };
  const { id, path, end = 0 } = await findAncestor(met);
  const host = hostNamed(met.link.host ?? met.from.host);
  const loops = path === session.path || cursor.bases.some((base) => base.path === path);
  if (!path || !host || loops) {
    met.missing = id;
    return !loops && await fromRecord(session, met, chain) || freshProgress(session, chain);
  }
  const base: Base = {
    host: host.name,
    session: (await probe(path, host))?.id ?? id,
    path,
    length: end,
    seal: host.sessions.storage.sealOf(path, end),
    cleared: met.link.fresh,
  };
  return await fromOnlyCopy(session, { ...chain, base }) ??
    freshProgress(session, { ...chain, bases: [base, ...chain.bases] });
}
