import { asRow, asText, isRow } from "../../model/json.ts";
import type { Format } from "../format.ts";
import { CodexReader } from "./reader.ts";
import { gaugeOf } from "./rows.ts";

const BOOKKEEPING =
  /^\{"timestamp":"[^"]{0,40}",(?:"ordinal":\d+,)?"type":"(?:token_usage_record"|world_state"|\w+","payload":\{"type":"(?:agent_)?reasoning")/;
const ROW_TYPES = ["session_meta", "response_item", "event_msg", "turn_context", "compacted"];

/** Codex's rollouts, from 0.47 on. */
export const format: Format = {
  headOf({ type, payload }) {
    if (!ROW_TYPES.includes(asText(type)) || !isRow(payload)) return undefined;
    return type === "session_meta"
      ? { id: asText(payload.id) || undefined, subagent: "subagent" in asRow(payload.source) }
      : {};
  },
  isBookkeeping: (line) => BOOKKEEPING.test(line),
  timeOf: (row) => asText(row.timestamp),
  reader: (setup) => new CodexReader(setup),
  gaugeOf,
  marks: { compaction: '"compacted"', usage: '"token_count"' },
};
