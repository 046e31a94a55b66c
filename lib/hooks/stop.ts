import { windowIn } from "../hosts/claude/gauge.ts";
import { refresh } from "../session/catch_up.ts";
import { pointFactsOf, saveHints } from "../session/gauge.ts";
import { prune } from "../store/cleanup.ts";
import { statOf } from "../sys/files.ts";
import { deadline, type HookContext, type HookOutput } from "./context.ts";

/** After a turn or a compaction: brings the handoff up to date, and does the housekeeping. */
export async function onStop({ session, payload, settings, flags }: HookContext): Promise<HookOutput> {
  // A session may keep no transcript, and a first turn may end before its transcript is written.
  if (!statOf(session.path)) return undefined;
  const { handoff, cursor, unread } = await refresh(session, { settings, deadline: deadline(), lean: true });
  const facts = unread > 0 ? {} : pointFactsOf(handoff);
  saveHints(session, {
    ...facts,
    window: windowIn(payload),
  });
  if (flags.has("receipt")) await (await import("../session/receipts.ts")).settleReceipt(session, cursor);
  prune(settings.keep_days);
}
