import * as v from "valibot";
import { sizeOf, toItems } from "../gate/items.ts";
import type { History } from "../hosts/host.ts";
import { type HistorySize, type Receipt, ReceiptSchema } from "../model/gate.ts";
import { Flags } from "../store/flags.ts";
import type { Cursor } from "../store/handoffs.ts";
import { appendReceipt } from "../store/receipts.ts";
import { entriesIn, historyAt } from "./history.ts";
import type { Session } from "./locate.ts";

const PendingSchema = v.object({ receipt: ReceiptSchema, offset: v.number() });

/** A receipt that waits for the host to write the boundary which it will name. */
export function pendingReceipt(key: string): v.InferOutput<typeof PendingSchema> | undefined {
  const pending = new Flags(key).get("receipt");
  return v.is(PendingSchema, pending) ? pending : undefined;
}

/** Files a ruling's receipt: at once if nothing changes, else as pending. A retry takes a pending one's place. */
export function fileReceipt({ key }: Session, receipt: Receipt, { offset }: Cursor): void {
  if (receipt.outcome === "unchanged") appendReceipt(key, receipt);
  else new Flags(key).set("receipt", { receipt, offset });
}

/** Completes the pending receipt and logs it, if the transcript now shows its compaction. */
export async function settleReceipt(session: Session, cursor: Cursor): Promise<void> {
  const pending = pendingReceipt(session.key);
  // By offset, not by count: a rewind may have taken earlier compactions away.
  const index = pending ? cursor.windows.findIndex(({ end }) => end >= pending.offset) : -1;
  if (!pending || index === -1) return;
  const { receipt } = pending;
  const size = (history: History): HistorySize => sizeOf(toItems(entriesIn(history)));
  const after = await historyAt(session, cursor, { after: index });
  appendReceipt(session.key, {
    ...receipt,
    path: after.path ?? receipt.path,
    // With no provider to answer, the hook did not wait for a lagging transcript.
    before: receipt.provider ? receipt.before : size(await historyAt(session, cursor, { before: index })),
    after: receipt.after ?? size(after),
    result_id: after.boundary?.slice(0, 80) ?? null,
  });
  new Flags(session.key).clear("receipt");
}
