import { appendFileSync } from "node:fs";
import * as v from "valibot";
import { type Receipt, ReceiptSchema } from "../model/gate.ts";
import { parseRows } from "../model/json.ts";
import { inFolder, readText } from "../sys/files.ts";
import { receiptsPath } from "./paths.ts";

function receiptsIn(log: string): Receipt[] {
  const whole = parseRows(log).filter((row) => v.is(ReceiptSchema, row));
  return [...new Map(whole.map((receipt) => [receipt.id, receipt])).values()];
}

/** A session's receipts, oldest first. */
export function readReceipts(key: string): Receipt[] {
  return receiptsIn(readText(receiptsPath(key)) ?? "");
}

/** Adds a receipt to a session's log, unless it is a retry of one that is there. */
export function appendReceipt(key: string, receipt: Receipt): void {
  const path = receiptsPath(key);
  const log = readText(path) ?? "";
  if (receiptsIn(log).some(({ id }) => id === receipt.id)) return;
  // A writer that was killed may have left half a line.
  const line = `${log && !log.endsWith("\n") ? "\n" : ""}${JSON.stringify(receipt)}\n`;
  inFolder(path, () => appendFileSync(path, line, { mode: 0o600 }));
}
