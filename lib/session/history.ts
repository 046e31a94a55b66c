import { LiveHistory } from "../record/live_history.ts";
import type { Progress } from "../store/progress.ts";
import type { Session } from "./locate.ts";
import { readEntries, spanTest } from "./read_entries.ts";

/** The moment whose history is wanted: now, or just before or after the compaction with this index. */
export type Moment = "now" | { before: number } | { after: number };

/** What the model saw at some moment. Only the rows since the last compaction before it are read. */
export async function historyAt(
  session: Session,
  { handoff: { compactions, cleared_at }, cursor }: Pick<Progress, "handoff" | "cursor">,
  moment: Moment,
): Promise<LiveHistory> {
  const index = moment === "now"
    ? compactions.length - 1
    : "after" in moment
    ? moment.after
    : moment.before - 1;
  const { from = 0, at: opened = 0 } = compactions[index] ?? {};
  const justAfter = moment !== "now" && "after" in moment;
  const end = compactions[index + 1]?.at ?? cursor.offset;
  const chain = { ...session, bases: cursor.bases };
  const history = new LiveHistory();
  const isDead = spanTest(cursor.dead);
  await readEntries(chain, {
    start: !justAfter && cleared_at < end ? Math.max(from, cleared_at) : from,
    end,
    whole: true,
    onEntry(entry, place) {
      const acts = (entry.kind === "assistant" || entry.kind === "tool_call") && !entry.copy ||
        entry.kind === "cleared";
      if (justAfter && acts && place.at > opened && history.compaction) return true;
      if (!isDead(place.at)) history.add(entry, place);
    },
  });
  return history;
}
