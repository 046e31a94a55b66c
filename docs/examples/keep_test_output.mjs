// A provider that keeps the latest test run, with its whole output, and summarises the rest.
// In config.jsonc:
//   { "provider": { "command": ["node", "/path/to/keep_test_output.mjs"], "on_failure": "fallback" } }
import process from "node:process";
import { json } from "node:stream/consumers";

const { may, items, output_budget, control_state } = await json(process.stdin);
if (!may.includes("replace")) process.exit(); // No output leaves the compaction to the host.

const answered = new Set(items.filter(({ kind }) => kind === "tool_result").map(({ call_id }) => call_id));
const TESTS = /\b(?:(?:npm|deno|cargo|go) test|pytest)\b/;
const testRun = items.findLast(({ kind, text }) => kind === "tool_call" && TESTS.test(text));

// The history may be cut only where no call is waiting for its result.
const groups = [];
const waiting = new Set();
for (const item of items) {
  if (waiting.size === 0) groups.push([]);
  groups.at(-1).push(item);
  if (item.kind === "tool_call" && answered.has(item.call_id)) waiting.add(item.call_id);
  if (item.kind === "tool_result") waiting.delete(item.call_id);
}
const stays = (item) =>
  item === testRun || item.kind === "opaque" || item.call_id && !answered.has(item.call_id);
const stretches = [[]];
for (const group of groups) {
  if (group.some(stays)) stretches.push([]);
  else stretches.at(-1).push(...group);
}

const rangeOf = (some) => ({ startItemId: some[0].id, endItemId: some.at(-1).id });
const line = ({ kind, text }) =>
  ["user", "assistant", "summary"].includes(kind) ? `${kind}: ${text.slice(0, 2000)}\n` : "";
const replaced = stretches.filter((some) => some.length > 0);
if (replaced.length === 0) process.exit();

const operations = replaced.map((some) => ({
  type: "replace_range",
  ...rangeOf(some),
  summary: some.map(line).join("") || "Other tool calls.",
}));
const ranges = { input_item_range: rangeOf(items), dropped_or_merged_item_ranges: replaced.map(rangeOf) };
const runtime_receipt = { ...ranges, output_budget, ...control_state };
const hookSpecificOutput = { hookEventName: "PreCompact", decision: "replace", operations, runtime_receipt };
console.log(JSON.stringify({ hookSpecificOutput }));
