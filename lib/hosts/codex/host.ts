import { asNumber, asRow, asText, isRow } from "../../model/json.ts";
import type { Host } from "../host.ts";
import { compactionPoint, compactsRemotely, resetsContext } from "./config.ts";
import { codexHome, find, relatives, transcripts } from "./files.ts";
import { CodexHistory, entriesOf } from "./history.ts";
import { CodexReader } from "./reader.ts";
import { continuationIn, gaugeOf, isModelOutput } from "./rows.ts";

const BOOKKEEPING =
  /^\{"timestamp":"[^"]{0,40}",(?:"ordinal":\d+,)?"type":"(?:token_usage_record"|world_state"|\w+","payload":\{"type":"(?:agent_)?reasoning")/;
const ROW_TYPES = ["session_meta", "response_item", "event_msg", "turn_context", "compacted"];

/** Codex. */
export const codex: Host = {
  name: "codex",
  title: "Codex",
  sessionVariable: "CODEX_THREAD_ID",
  skillSigil: "$",
  steerable: false,
  delivery: { parts: 1, partSize: Infinity },
  marks: { compaction: '"compacted"', usage: '"token_count"' },
  lagMs: 0,
  restoresLate: true,
  async nextCompaction({ modelProvider = "" }) {
    const resets = await resetsContext();
    return { resets, path: !resets && await compactsRemotely(modelProvider) ? "remote_v2" : "local" };
  },
  home: codexHome,
  setup: async () => (await import("./setup/setup.ts")).setup,
  recognises: (row) => ROW_TYPES.includes(asText(row.type)) && isRow(row.payload),
  isBookkeeping: (line) => BOOKKEEPING.test(line),
  readHead(head, row) {
    const payload = asRow(row.payload);
    if (row.type === "session_meta" && !head.id) {
      const base = asRow(payload.history_base);
      head.id = asText(payload.id) || undefined;
      head.subagent = "subagent" in asRow(payload.source);
      head.modelProvider = asText(payload.model_provider);
      if (base.thread_id) head.base = { id: asText(base.thread_id), end: asNumber(base.end_byte_offset) };
    }
    head.base ??= continuationIn(row);
    head.complete = head.base !== undefined || payload.type === "task_started" || isModelOutput(row);
  },
  reader: (setup) => new CodexReader(setup),
  gaugeOf,
  compactionPoint,
  transcripts,
  find,
  relatives,
  entriesOf,
  isModelOutput,
  history: () => new CodexHistory(),
  refusal: (reason) => ({ continue: false, stopReason: reason, systemMessage: reason }),
};
