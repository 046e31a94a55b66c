import type { Usage } from "../../model/entry.ts";
import { Failure } from "../../model/failure.ts";
import { asNumber, asRow, asText, type Row } from "../../model/json.ts";

/** The newest format that we know. */
export const FORMAT = 3;

/** Whether a row opens a session. One of a newer format is an error: its rows may mean something else. */
export function isHeader(row: Row): boolean {
  if (row.type !== "session" || typeof row.id !== "string" || typeof row.cwd !== "string") return false;
  if (asNumber(row.version) <= FORMAT) return true;
  throw new Failure(
    `a session of pi is in format ${row.version}, newer than ${FORMAT} (update prep-compact)`,
  );
}

/** Whether a reply broke off. pi keeps such a one in the file, and never shows it to the model again. */
export function isBrokenOff({ stopReason }: Row): boolean {
  return stopReason === "aborted" || stopReason === "error";
}

/** A row's reading of the gauge, counted as pi does. */
export function gaugeOf(row: Row): Usage | "compacted" | undefined {
  if (row.type === "compaction") return "compacted";
  const message = asRow(row.message);
  if (message.role !== "assistant" || isBrokenOff(message)) return undefined;
  const { totalTokens, input, output, cacheRead, cacheWrite } = asRow(message.usage);
  const tokens = asNumber(totalTokens) ||
    asNumber(input) + asNumber(output) + asNumber(cacheRead) + asNumber(cacheWrite);
  return tokens > 0 ? { tokens, model: asText(message.model) } : undefined;
}
