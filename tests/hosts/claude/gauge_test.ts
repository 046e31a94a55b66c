import assert from "node:assert/strict";
import { claude } from "../../../tools/sessions/claude.ts";
import { recordOf } from "../../record/record_of.ts";

const BLOCK = { type: "text", text: "Working." };
const begun = () => claude().user("Begin.").usage(50_000);
const usage = (cached) => ({
  input_tokens: 1,
  cache_creation_input_tokens: 20,
  cache_read_input_tokens: cached,
});

Deno.test("the count is unknown from a compaction until the next reply", () => {
  const { tokens, compactions } = recordOf(begun().compact("A summary.", { trigger: "manual" }));
  assert.equal(tokens, null);
  assert.deepEqual(compactions.map(({ trigger }) => trigger), ["manual"]);
});

Deno.test("of several iterations only the last counts", () => {
  const summed = { ...usage(123_000), iterations: [usage(60_000), usage(63_000)] };
  assert.equal(recordOf(begun().assistantRow(BLOCK, { usage: summed })).tokens, 63_021);
});

Deno.test("a synthetic reply does not move the count", () => {
  assert.equal(
    recordOf(begun().assistantRow(BLOCK, { model: "<synthetic>", usage: usage(0) })).tokens,
    50_000,
  );
});

Deno.test("a reply that is copied past a compaction does not bring back its count", () => {
  const copy = {
    type: "assistant",
    copyOf: crypto.randomUUID(),
    message: { content: [BLOCK], usage: usage(9) },
  };
  assert.equal(recordOf(begun().compact("A summary.").row(copy)).tokens, null);
});

Deno.test("a row of type summary is a title, not a compaction", () => {
  const { tokens, compactions } = recordOf(begun().raw({ type: "summary", summary: "Tax work" }));
  assert.deepEqual({ tokens, compactions }, { tokens: 50_000, compactions: [] });
});
