import type { History } from "../hosts/host.ts";
import type { Entry } from "../model/item.ts";
import type { Cursor } from "../store/handoffs.ts";
import type { Session } from "./locate.ts";
import { rangeTest } from "./replay.ts";
import { readChain } from "./transcript.ts";

/** The moment whose history is wanted: now, or just before or after the compaction with this index. */
export type Moment = "now" | { before: number } | { after: number };

/** What the model saw at some moment. Only the rows since the last compaction before it are read. */
export async function historyAt({ host, path }: Session, cursor: Cursor, moment: Moment): Promise<History> {
  const { windows, bases, dead, offset } = cursor;
  const index = moment === "now" ? windows.length - 1 : "after" in moment ? moment.after : moment.before - 1;
  const settledFrom = moment !== "now" && "after" in moment ? windows[index]?.end ?? 0 : Infinity;
  const history = host.history();
  const isDead = rangeTest(dead);
  await readChain({ path, bases }, {
    start: windows[index]?.start ?? 0,
    end: windows[index + 1]?.end ?? offset,
    onRow(row, at) {
      if (at > settledFrom && host.isModelOutput(row)) return true;
      if (!isDead(at)) history.add(row);
    },
  });
  return history;
}

/** A history's entries, in order. */
export function entriesIn({ messages }: Pick<History, "messages">): Entry[] {
  return messages.flatMap(({ entries }) => entries);
}
