import { CompactionState } from "../session/compaction_state.ts";
import { dropQuotes } from "../session/update_record.ts";
import { standingBrief } from "../store/briefs.ts";
import type { HookContext } from "./context.ts";

/** Deletes the words that a session stored before `user_quotes` was turned off. */
export function keepWordsOut({ session }: HookContext): void {
  standingBrief(session.key).clear();
  if (dropQuotes(session)) new CompactionState(session).end();
}
