import assert from "node:assert/strict";
import * as fc from "fast-check";
import { proposeExtractive } from "../../lib/gate/extractive/propose.ts";
import { toItems } from "../../lib/gate/items.ts";
import { buildReceipt, outcomeOf } from "../../lib/gate/receipt.ts";
import { validate } from "../../lib/gate/validate.ts";
import { sum, tokensOf } from "../../lib/text/measure.ts";
import { claude } from "../../tools/sessions/claude.ts";
import { readSession, requestFor } from "../fuzz/in_process.ts";
import { answer, rangeOf, replacing } from "./candidates.ts";

/** Every text of a history or a provider holds this, and no receipt may. */
const MARK = "Quoted";
const text = fc.tuple(fc.string({ unit: "grapheme", maxLength: 6 }), fc.nat(40))
  .map(([piece, times]) => `${MARK} ${piece.repeat(times)}`);
const { handoff } = readSession(
  claude({ branch: MARK, cwd: `/${MARK}` }).user(MARK).todos({ [MARK]: "pending" })
    .run(`npm test ${MARK}`, { exitCode: 1 }),
);

const spoken = fc.record({ kind: fc.constantFrom("user", "assistant", "summary", "context"), text });
/** One to three calls at once. Their results come in any order, and now and then one never does. */
const calls = fc.integer({ min: 1, max: 3 }).chain((count) => {
  const all = [0, 1, 2].slice(0, count);
  const answered = fc.oneof(
    { weight: 9, arbitrary: fc.shuffledSubarray(all, { minLength: count }) },
    { weight: 1, arbitrary: fc.shuffledSubarray(all) },
  );
  return fc.tuple(answered, text).map(([results, text]) => [
    ...all.map((call_id) => ({ kind: "tool_call", tool: MARK, call_id, text })),
    ...results.map((call_id) => ({ kind: "tool_result", call_id, text })),
  ]);
});
const step = fc.oneof(
  { weight: 10, arbitrary: spoken.map((entry) => [entry]) },
  { weight: 3, arbitrary: calls },
  { weight: 1, arbitrary: fc.constant([{ kind: "opaque", text: MARK, hiddenTokens: 50 }]) },
);
const history = fc.array(step, { minLength: 1, maxLength: 14, size: "max" }).map((steps) =>
  toItems(
    steps.flatMap((entries, at) =>
      entries.map((entry) =>
        "call_id" in entry ? { ...entry, call_id: `${MARK}${at}.${entry.call_id}` } : entry
      )
    ),
  )
);

/** Mostly honest candidates over random ranges; the others put their own text where an id or a reason goes. */
const proposal = fc.record({
  ranges: fc.array(fc.record({ start: fc.nat(), length: fc.nat(3) }), { minLength: 1, maxLength: 2 }),
  summary: text,
  lie: fc.constantFrom(...Array(30).fill(""), "reject", "id", "input", "declared"),
});

function candidateOf(request, { ranges, summary, lie }) {
  if (lie === "reject") return answer({ decision: "reject", reason: summary });
  const { items } = request;
  const spans = ranges.map(({ start, length }) => items.slice(start % items.length).slice(0, length + 1));
  const candidate = replacing(request, spans.map((span) => rangeOf(span[0], span.at(-1))), summary);
  const { operations, runtime_receipt: receipt } = candidate.hookSpecificOutput;
  const target = {
    id: operations[0],
    input: receipt.input_item_range,
    declared: receipt.dropped_or_merged_item_ranges[0],
  }[lie];
  if (target) target.endItemId = summary;
  return candidate;
}

function assertSound(before, after, budget) {
  const kept = after.filter((item) => before.includes(item));
  assert.deepEqual(kept, before.filter((item) => after.includes(item)));
  for (const item of after) assert.ok(kept.includes(item) || item.kind === "summary");
  for (const item of before) {
    const pair = item.call_id ? before.filter(({ call_id }) => call_id === item.call_id) : [];
    if (item.kind === "opaque" || pair.length === 1) assert.ok(kept.includes(item));
    if (pair.length !== 2) continue;
    const between = (items) => items.slice(items.indexOf(pair[0]), items.indexOf(pair[1]));
    assert.equal(kept.includes(pair[0]), kept.includes(pair[1]));
    if (kept.includes(item)) assert.deepEqual(between(after), between(before));
  }
  assert.ok(sum(after, ({ text, tokens }) => text === undefined ? tokens : tokensOf(text)) <= budget);
}

Deno.test("an accepted replacement keeps pairs, order and budget, and no text reaches a receipt", async () => {
  const numRuns = 3000;
  const reasons = [];
  const property = fc.property(
    history,
    proposal,
    fc.integer({ min: 100, max: 12_000 }),
    (items, proposed, budget) => {
      const request = { ...requestFor({ handoff, items }), instructions: MARK, output_budget: budget };
      const verdict = validate(JSON.stringify(candidateOf(request, proposed)), request);
      reasons.push(verdict.reason);
      if (verdict.replacement) assertSound(items, verdict.replacement.items, budget);
      const outcome = outcomeOf(verdict, "fail-closed");
      const receipt = buildReceipt(request, {
        verdict,
        outcome,
        provider: "p",
        ordinal: 0,
        started: 0,
        ended: 0,
      });
      assert.ok(!JSON.stringify(receipt).includes(MARK));
    },
  );
  await fc.assert(property, { seed: 1, numRuns, unbiased: true });

  const share = (reason) => reasons.filter((other) => other === reason).length / numRuns;
  assert.ok(share("ok") > 0.2, `only ${share("ok")} were accepted`);
  for (const reason of ["overlapping_ranges", "splits_tool_pair", "touches_opaque_item", "over_budget"]) {
    assert.ok(share(reason) > 0.01, reason);
  }
});

Deno.test("the built-in provider is accepted on any history", async () => {
  const property = fc.property(history, fc.integer({ min: 4000, max: 30_000 }), (items, budget) => {
    const request = { ...requestFor({ handoff, items }), output_budget: budget };
    const { reason, detail, replacement } = validate(
      JSON.stringify(proposeExtractive(request, { handoff, entries: [] })),
      request,
    );
    assert.equal(reason, "ok", detail);
    if (replacement) assertSound(items, replacement.items, budget);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
