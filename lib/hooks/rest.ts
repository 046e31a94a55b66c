import { CompactionState } from "../session/compaction_state.ts";
import { pointFactsOf, saveHints } from "../session/gauge.ts";
import { pruneDaily } from "../session/prune.ts";
import { updateRecord } from "../session/update_record.ts";
import { Flag } from "../store/flags.ts";
import { statOf } from "../sys/files.ts";
import { type EventOf, type HookContext, turnDeadline } from "./context.ts";

/** After a turn or a compaction: brings the handoff up to date, and does the housekeeping. */
export async function onRest({ window }: EventOf<"rest">, { session, settings }: HookContext): Promise<void> {
  const { hooks, sessions } = session.host;
  // A session may keep no transcript, and a first turn may end before its transcript is written.
  if (!sessions.storage.extentOf(session.path) && !statOf(session.path)) return;
  const record = await updateRecord(session, {
    quotes: settings.user_quotes,
    deadline: turnDeadline(),
    lean: true,
  });
  saveHints(session, { ...record.unread === 0 && pointFactsOf(record.handoff), window });
  if (!hooks.restoresLate) new CompactionState(session).end();
  if (new Flag(session.key, "receipt").age < Infinity) {
    await (await import("../session/receipts.ts")).settleReceipt(session, record);
  }
  await pruneDaily(session, settings.keep_days);
}
