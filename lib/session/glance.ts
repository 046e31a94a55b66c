import { hostNamed } from "../hosts/hosts.ts";
import type { Link } from "../model/entry.ts";
import { asTyped, withoutMarkup } from "../search/wording.ts";
import type { Followed } from "../store/progress.ts";
import type { Project } from "../sys/project.ts";
import { clipEnd } from "../text/clip.ts";
import { isSamePath, isWithin } from "../text/paths.ts";
import { oneLine } from "../text/plain.ts";
import { scrubWithin } from "../text/redact.ts";
import { findAncestor } from "./ancestors.ts";
import { seekUsage } from "./gauge.ts";
import { type Found, positionAfter } from "./listing.ts";
import { probe } from "./probe.ts";
import { type Chain, readEntries } from "./read_entries.ts";
import { recordedBranch } from "./recorded_branch.ts";

/** A session at a glance. */
export interface Glance {
  id: string;
  host: string;
  project: string | null;
  /** The branch that it is on now, where that is known, and the one that it began on. */
  branch: string | null;
  first_branch: string | null;
  /** What the user or the host calls it. With no request yet, it is called after what it continues. */
  title: string | null;
  first_request: string | null;
  tokens: number | null;
  modified: string;
  transcript_path: string;
}

/** Where a session was at some point. */
export interface Whereabouts {
  cwd?: string;
  branch?: string;
}

/** How a session's transcript begins. */
export interface Start extends Whereabouts {
  id: string;
  link?: Link;
}

const HEAD_BYTES = 4 * 1024 * 1024;

const TAIL_BYTES = 64 * 1024;

const MOST_ANCESTORS = 8;

/** The position from which a transcript has what its host says anew as it goes. */
export function tailOf({ host, size }: Found): number {
  return Math.max(0, size - (host.sessions.storage.tail ?? TAIL_BYTES));
}

/** Reads the first rows of a transcript; undefined for a subagent's, or for no transcript. */
export async function startOf({ host, path }: Pick<Found, "host" | "path">): Promise<Start | undefined> {
  const { id, subagent } = await probe(path, host) ?? {};
  if (!id || subagent) return undefined;
  const start: Start = { id };
  await readEntries({ host, id, path }, {
    end: positionAfter(host, HEAD_BYTES),
    onEntry(entry) {
      if (entry.kind === "link") start.link ??= entry.link;
      if (entry.kind === "place" && !start.cwd) {
        Object.assign(start, { cwd: entry.cwd, branch: entry.branch });
      }
      return !!start.cwd;
    },
  });
  return start;
}

/** Whether a session began in a project. With none given, any did. */
export function beganIn({ cwd = "" }: Start, project?: Project): boolean {
  return project?.folders.some((folder) => (project.hasSubfolders ? isWithin : isSamePath)(cwd, folder)) ??
    true;
}

/** Where a session was last, as far as the end of its transcript says. */
export async function whereabouts(
  found: Found,
  { id, cwd, branch }: Start,
): Promise<Whereabouts> {
  const { host, path } = found;
  if (host.sessions.storage.extentOf(path)?.packed) return { cwd, branch };
  await readEntries({ host, id, path }, {
    start: tailOf(found),
    onEntry(entry) {
      if (entry.kind === "place") [cwd, branch] = [entry.cwd || cwd, entry.branch ?? branch];
    },
  });
  return { cwd, branch };
}

function short(text?: string | null): string | null {
  return text ? clipEnd(oneLine(scrubWithin(text, 2000)), 200) : null;
}

/** The branch that a session is on now, if that can be told without reading all of it. */
async function branchOf(found: Found, start: Start): Promise<string | null | undefined> {
  const { host, path } = found;
  // A record that cannot be read must not hide its session.
  const recorded = await recordedBranch({ host, id: start.id, path }, tailOf(found)).catch(() => undefined);
  if (recorded !== undefined || !host.sessions.repeatsBranch) return recorded;
  return (await whereabouts(found, { ...start, branch: undefined })).branch;
}

/** A session's first request, and the link that stands before it. */
async function openingOf(chain: Chain): Promise<{ request?: string; link?: Link }> {
  const opening: { request?: string; link?: Link } = {};
  await readEntries(chain, {
    end: positionAfter(chain.host, HEAD_BYTES),
    onEntry(entry) {
      if (entry.kind === "link") opening.link ??= entry.link;
      if (entry.kind === "plan") opening.request ??= entry.text;
      if (entry.kind === "user" && !entry.copy && entry.via !== "setting") opening.request ??= asTyped(entry);
      return opening.request !== undefined;
    },
  });
  return opening;
}

/** A request in a line: a document that opens with a heading is called by that. */
function captionOf(request = ""): string | null {
  const text = scrubWithin(request, 2000);
  const heading = /^#{1,6} (\S+ \S.*)/.exec(text)?.[1];
  return short(withoutMarkup(heading ?? text));
}

/** What the nearest ancestor with a title or a request is called; its id if its transcript is gone. */
async function ancestorsName(followed: Followed, depth = MOST_ANCESTORS): Promise<string> {
  const { id, path } = await findAncestor(followed);
  const host = hostNamed(followed.link.host ?? followed.from.host);
  if (!path || !host || depth === 0) return id;
  const { request, link } = await openingOf({ host, id, path });
  return await host.sessions.titleOf?.({ id, path }) || captionOf(request) ||
    (link ? ancestorsName({ link, from: { host: host.name, path } }, depth - 1) : id);
}

/** Describes a session from the two ends of its transcript, and its stored record. */
export async function glanceAt(found: Found, start: Start): Promise<Glance> {
  const { host, path, size, modified } = found;
  const { id, cwd } = start;
  const { request, link } = await openingOf({ host, id, path });
  const given = await host.sessions.titleOf?.({ id, path });
  const inherited = !given && !request && link &&
    await ancestorsName({ link, from: { host: host.name, path } }).catch(() => link.id);
  return {
    id,
    host: host.name,
    project: cwd ? scrubWithin(cwd, 4096) : null,
    branch: short(await branchOf(found, start)),
    first_branch: short(start.branch),
    title: short(inherited ? `Continues: ${inherited}` : given),
    first_request: captionOf(request),
    tokens: seekUsage({ host, path }, size)?.tokens ?? null,
    modified: new Date(modified).toISOString(),
    transcript_path: path,
  };
}
