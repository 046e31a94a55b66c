import { basename } from "node:path";
import { asRow, asText } from "../../model/json.ts";
import type { Format } from "../format.ts";
import { gaugeOf } from "./gauge.ts";
import { ClaudeReader } from "./reader.ts";

const BOOKKEEPING = /^\{"type":"(?:api-request|file-history-|call-started|last-prompt|tools-used|summary")/;
const UUID_NAME = /^([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\.jsonl/;

/** Claude Code's transcripts, from 1.0 on. */
export const format: Format = {
  headOf(row, path) {
    const spoken = (row.type === "user" || row.type === "assistant") && "message" in row;
    if (!spoken && (typeof row.type !== "string" || typeof row.sessionId !== "string")) return undefined;
    // A fork's first rows may carry its parent's id, so the file's name comes first.
    return { id: UUID_NAME.exec(basename(path))?.[1] ?? (asText(row.sessionId) || undefined) };
  },
  isBookkeeping: (line) => BOOKKEEPING.test(line),
  copiedFrom: ({ forkedFrom, sessionId, requestSessionId = sessionId }) =>
    asText(requestSessionId === sessionId ? asRow(forkedFrom).sessionId : requestSessionId) || undefined,
  timeOf: (row) => asText(row.timestamp),
  reader: (setup) => new ClaudeReader(setup),
  gaugeOf,
  marks: { compaction: '"compact_boundary"', usage: '"usage"' },
};
