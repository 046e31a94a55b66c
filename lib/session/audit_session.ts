import { type Audit, Auditor } from "../audit/auditor.ts";
import { isBrief } from "../model/markup.ts";
import type { Settings } from "../model/settings.ts";
import type { Opening } from "../store/progress.ts";
import { compactionsOf } from "./compactions.ts";
import { noteOpening } from "./fold.ts";
import type { Found } from "./listing.ts";
import type { Session } from "./locate.ts";
import { probe } from "./probe.ts";
import { readEntries } from "./read_entries.ts";

/** An audit, with the session that it is of. */
export type SessionAudit = Audit & { session_id: string; host: string };

/** An audit, with a key that a fork's copy of the same compaction shares. */
export interface KeyedAudit {
  key: string;
  audit: SessionAudit;
}

/** A brief costs time that grows with the session, so one that the transcript lacks is worked out only so far back. */
export const SUPPOSED_BRIEFS = 20;

/** Audits each compaction of a session; with `own`, not those that stand in an ancestor's transcript. */
export async function auditSession(
  session: Session,
  { settings, own }: { settings: Settings; own?: boolean },
): Promise<KeyedAudit[]> {
  const auditor = new Auditor();
  const audits: KeyedAudit[] = [];
  for await (const occurrence of compactionsOf(session, settings)) {
    const { id, index, later, after, inherited, brief } = occurrence;
    const counts = !(own && inherited);
    const supposes = counts && later < SUPPOSED_BRIEFS && !after.some(({ text }) => isBrief(text));
    const audit = auditor.next(
      occurrence,
      supposes ? await brief() : undefined,
    );
    const about = { session_id: session.id, host: session.host.name };
    if (counts) audits.push({ key: id || `${session.id} ${index}`, audit: { ...about, ...audit } });
  }
  return audits;
}

/** Whether a transcript has a compaction. One that opens it may have no mark, so the opening is read too. */
async function isCompacted(session: Session): Promise<boolean> {
  const { host: { format, sessions }, path } = session;
  const opening: Opening = {};
  await readEntries(session, { onEntry: (entry) => noteOpening(opening, entry) });
  let found = opening.compaction !== undefined;
  await sessions.storage.read(path, {
    holding: { texts: [format.marks.compaction] },
    onRow: (row) => found ||= format.gaugeOf(row) === "compacted",
  });
  return found;
}

/** A transcript's own compactions; undefined if it is no session. One that was never compacted is only scanned. */
export async function auditFound(
  { host, path }: Found,
  settings: Settings,
): Promise<KeyedAudit[] | undefined> {
  const { id, subagent } = await probe(path, host) ?? {};
  if (!id || subagent) return undefined;
  const session = { host, id, key: "", path, cached: false };
  return await isCompacted(session) ? auditSession(session, { settings, own: true }) : [];
}
