import { basename } from "node:path";
import { asText } from "../../model/json.ts";
import type { Host } from "../host.ts";
import { claudeHome, find, relatives, transcripts } from "./files.ts";
import { compactionPoint, gaugeOf, isModelOutput } from "./gauge.ts";
import { ClaudeHistory, entriesOf } from "./history.ts";
import { ClaudeReader } from "./reader.ts";

const BOOKKEEPING = /^\{"type":"(?:api-request|file-history-|call-started|last-prompt|tools-used|summary")/;
const UUID_NAME = /^([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\.jsonl/;

/** Claude Code. */
export const claude: Host = {
  name: "claude",
  title: "Claude Code",
  sessionVariable: "CLAUDE_CODE_SESSION_ID",
  skillSigil: "/",
  steerable: true,
  delivery: { parts: 3, partSize: 10_000 },
  marks: { compaction: '"compact_boundary"', usage: '"usage"' },
  // About 100 ms on 2.1.358.
  lagMs: 250,
  restoresLate: false,
  nextCompaction: () => Promise.resolve({ path: "local", resets: false }),
  home: claudeHome,
  setup: async () => (await import("./setup/setup.ts")).setup,
  recognises: (row) =>
    typeof row.type === "string" &&
    (typeof row.sessionId === "string" ||
      (row.type === "user" || row.type === "assistant") && "message" in row),
  isBookkeeping: (line) => BOOKKEEPING.test(line),
  readHead(head, row, path) {
    // A fork's first rows carry its parent's id, so the file's name comes first.
    head.id = UUID_NAME.exec(basename(path))?.[1] ?? (asText(row.sessionId) || undefined);
    head.complete = true;
  },
  reader: (setup) => new ClaudeReader(setup),
  gaugeOf,
  compactionPoint,
  transcripts,
  find,
  relatives,
  entriesOf,
  isModelOutput,
  history: () => new ClaudeHistory(),
  refusal: (reason) => ({ decision: "block", reason }),
};
