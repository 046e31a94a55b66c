import type { Usage } from "../../model/entry.ts";
import { asList, asNumber, asRow, asText, type Row } from "../../model/json.ts";

/** Whether a row is the model's own output in the main conversation, and no copy or stand-in. */
function isModelOutput(row: Row): boolean {
  return row.type === "assistant" && row.isSidechain !== true && row.copyOf === undefined &&
    row.rowSource !== "hook" && asRow(row.message).model !== "<synthetic>";
}

/** Whether a row marks a compaction. */
export function isBoundary(row: Row): boolean {
  return row.type === "system" && row.subtype === "compact_boundary";
}

/** A row's reading of the gauge. Iterations each repeat the whole context, so only the last counts. */
export function gaugeOf(row: Row): Usage | "compacted" | undefined {
  if (isBoundary(row) && row.isSidechain !== true) return "compacted";
  if (!isModelOutput(row)) return undefined;
  const message = asRow(row.message);
  const usage = asRow(asList(asRow(message.usage).iterations).at(-1) ?? message.usage);
  const tokens = asNumber(usage.input_tokens) + asNumber(usage.cache_creation_input_tokens) +
    asNumber(usage.cache_read_input_tokens);
  return tokens > 0 ? { tokens, model: asText(message.model) } : undefined;
}
