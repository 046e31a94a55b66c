import type { Brief, BriefOptions } from "../brief/brief.ts";
import { hostNamed } from "../hosts/hosts.ts";
import type { Link } from "../model/entry.ts";
import { Failure } from "../model/failure.ts";
import { markLink } from "../model/markup.ts";
import type { Settings } from "../model/settings.ts";
import { Recorder } from "../record/recorder.ts";
import { fileKey } from "../store/paths.ts";
import { basesLength } from "../store/progress.ts";
import { briefFor } from "./brief_for.ts";
import type { Session } from "./locate.ts";
import { readSession } from "./read_session.ts";
import type { Reading } from "./update_record.ts";

/** The record of the session that a link names, as it was when it was left. */
export async function readAncestor(
  { host: name, id, path = "", end = 0 }: Link,
  options: { settings: Settings; deadline?: number },
): Promise<Reading> {
  const host = hostNamed(name);
  if (!host) throw new Failure(`unknown host '${name}'`);
  const session = { host, id, path, key: await fileKey(id), cached: true, readOnly: true };
  const reading = await readSession(session, { ...options, until: end, abridged: true });
  const hasGoneOn = reading.cursor.offset > basesLength(reading.cursor) + end;
  return hasGoneOn && host.sessions.storage.extentOf(path)
    ? readSession({ ...session, cached: false }, { ...options, until: end })
    : reading;
}

/** What a first brief is made from. */
interface Bequest extends Partial<BriefOptions> {
  link: Link;
  reading: Reading;
  settings: Settings;
  /** The new session's directory, if it is not the ancestor's. */
  movedTo?: string;
}

/** The brief that a new session starts with. Its mark makes the link a part of the new transcript. */
export function firstBrief(
  session: Session,
  { link, reading, movedTo, ...options }: Bequest,
): Promise<Brief> {
  new Recorder(reading.handoff, reading.cursor.memo).apply({ kind: "work_ended" }, reading.cursor.offset);
  const { handoff } = reading;
  const todos = handoff.todos.map(({ text, status }) => ({ text, status }));
  const waiting = handoff.waiting.filter(({ kind }) => !link.approved || kind !== "plan");
  const gauge = { model: null, window: null, tokens: null, compactions: [] };
  const place = movedTo && { cwd: movedTo, branch: null, worktree: null, work_directory: null };
  const earlier = link.approved
    ? "the session that made the plan which the user has now approved"
    : `an earlier session in ${hostNamed(link.host)?.title}, which this one continues`;
  return briefFor(session, {
    ...options,
    reading: { ...reading, handoff: { ...handoff, ...gauge, ...place, todos, waiting } },
    mark: markLink(link),
    occasion: `Facts from the transcript of ${earlier}.`,
  });
}
