import type { Settings } from "../model/settings.ts";
import { forgetOpenWork } from "../record/take_back.ts";
import type { Stored } from "../store/handoffs.ts";
import { readDelegates } from "./delegates.ts";
import { type FoldOptions, foldPass } from "./fold.ts";
import { takeRewindsBack } from "./fold_chain.ts";
import type { Session } from "./locate.ts";
import { abridgeStored } from "./shortlist.ts";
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

/** How to read a session. A caller that will only tell its story in a few pages can take it `abridged`. */
export interface ReadOptions extends Omit<FoldOptions, "watch"> {
  settings: Settings;
  abridged?: boolean;
}

/**
 * A session's whole record, to be shown: with its words even if the store may not hold them, and with what
 * running subagents have changed so far. Nothing that this adds to `updateRecord` is stored.
 */
export async function readSession(session: Session, options: ReadOptions): Promise<Reading> {
  const { settings, deadline, until } = options;
  const extent = session.host.sessions.storage.extentOf(session.path);
  const cached = session.cached && (settings.user_quotes || !extent);
  const lazy = options.abridged && cached && settings.user_quotes;
  const quotes = !cached || settings.user_quotes;
  const reading: Reading & Stored = await updateRecord({ ...session, cached }, {
    deadline,
    until,
    lazy,
    quotes,
  });
  if (reading.unread > 0 && !extent?.packed) {
    await addLatest(session, reading);
    reading.unreadAgents = await readDelegates(session, reading, { deadline, running: false });
  }
  if (lazy) {
    const story = abridgeStored({ ...session, readOnly: session.readOnly || reading.unread > 0 }, reading);
    // Only a whole story shows its damage in time to be folded anew.
    if (reading.damaged && extent) return readSession(session, { ...options, abridged: false });
    Object.assign(reading.handoff, story);
  }
  reading.unreadAgents += await readDelegates(session, reading, { deadline, running: true });
  return reading;
}
