import * as v from "valibot";
import { sizeOf, toItems } from "../gate/items.ts";
import { type HistorySize, type Receipt, ReceiptSchema } from "../model/gate.ts";
import { Flag } from "../store/flags.ts";
import type { Cursor, Progress } from "../store/progress.ts";
import { entriesIn, type LiveHistory } from "../record/live_history.ts";
import { appendReceipt } from "../store/receipts.ts";
import { historyAt } from "./history.ts";
import type { Session } from "./locate.ts";

const PendingSchema = v.object({ receipt: ReceiptSchema, offset: v.number() });

/** A receipt that waits for the host to write the boundary which it will name. */
export function pendingReceipt(key: string): v.InferOutput<typeof PendingSchema> | undefined {
  const pending = new Flag(key, "receipt").get();
  return v.is(PendingSchema, pending) ? pending : undefined;
}

/** Files a ruling's receipt: at once if nothing changes, else as pending. A retry takes a pending one's place. */
export function fileReceipt({ key }: Session, receipt: Receipt, { offset }: Cursor): void {
  if (receipt.outcome === "unchanged") appendReceipt(key, receipt);
  else new Flag(key, "receipt").set({ receipt, offset });
}

/** Completes the pending receipt and logs it, if the transcript now shows its compaction. */
export async function settleReceipt(session: Session, progress: Progress): Promise<void> {
  const pending = pendingReceipt(session.key);
  // By offset, not by count: a rewind may have taken earlier compactions away.
  const index = pending ? progress.handoff.compactions.findIndex(({ at }) => at >= pending.offset) : -1;
  if (!pending || index === -1) return;
  const { receipt } = pending;
  const size = (history: LiveHistory): HistorySize => sizeOf(toItems(entriesIn(history)));
  const after = await historyAt(session, progress, { after: index });
  appendReceipt(session.key, {
    ...receipt,
    path: after.compaction?.path ?? receipt.path,
    // With no provider to answer, the hook did not wait for a lagging transcript.
    before: receipt.provider ? receipt.before : size(await historyAt(session, progress, { before: index })),
    after: receipt.after ?? size(after),
    result_id: progress.handoff.compactions[index]?.id || null,
  });
  new Flag(session.key, "receipt").clear();
}
