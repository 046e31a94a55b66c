import type { Settings } from "../model/settings.ts";
import { forgetOpenWork } from "../record/take_back.ts";
import { readDelegates } from "./delegates.ts";
import { type FoldOptions, foldPass } from "./fold.ts";
import { takeRewindsBack } from "./fold_chain.ts";
import type { Session } from "./locate.ts";
import { type Reading, updateRecord } from "./update_record.ts";

const LATEST_BYTES = 16 * 1024 * 1024;
const LATEST_MS = 2000;

/** Adds the end of a transcript that there was no time to read whole. The gap stays unread. */
async function addLatest(session: Session, reading: Reading): Promise<void> {
  const { handoff, cursor } = reading;
  const end = cursor.offset + reading.unread;
  const gap = Math.max(0, reading.unread - LATEST_BYTES);
  if (gap > 0) {
    forgetOpenWork(handoff);
    Object.assign(cursor, { offset: cursor.offset + gap, reader: undefined, memo: undefined });
  }
  const deadline = Date.now() + LATEST_MS;
  for (let why = "rewind"; why === "rewind";) {
    ({ why } = await foldPass(session, reading, { deadline, isIrreplaceable: () => true }));
    takeRewindsBack(reading);
    reading.unread = gap + (why === "end" ? 0 : Math.max(1, end - cursor.offset));
  }
  // What was open where the reading broke off says nothing about now.
  if (reading.unread > gap) forgetOpenWork(handoff);
}

/**
 * A session's whole record, to be shown: with its words even if the store may not hold them, and with what
 * running subagents have changed so far. Nothing that this adds to `updateRecord` is stored.
 */
export async function readSession(
  session: Session,
  { settings, deadline, until }: Omit<FoldOptions, "watch"> & { settings: Settings },
): Promise<Reading> {
  const extent = session.host.sessions.storage.extentOf(session.path);
  const cached = session.cached && (settings.user_quotes || !extent);
  const reading = await updateRecord({ ...session, cached }, {
    deadline,
    until,
    quotes: !cached || settings.user_quotes,
  });
  if (reading.unread > 0 && !extent?.packed) {
    await addLatest(session, reading);
    reading.unreadAgents = await readDelegates(session, reading, { deadline, running: false });
  }
  reading.unreadAgents += await readDelegates(session, reading, { deadline, running: true });
  return reading;
}
