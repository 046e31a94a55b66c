import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { claude } from "../../tools/sessions/claude.ts";
import { codex } from "../../tools/sessions/codex.ts";
import { firstTurn, testOnBothHosts } from "../faults/live_session.ts";
import { sandbox } from "../support/sandbox.ts";
import { answer, atGate, rangeOf, replacing, replacingAll } from "./candidates.ts";

const operation = (first, last) => ({ type: "replace_range", ...rangeOf(first, last), summary: "More." });

/** In the order of the rules, each with a way to break that rule alone. */
const FAULTS = {
  malformed_output: (output) => output.hookEventName = "Stop",
  rejected: (output) => output.decision = "reject",
  missing_receipt_field: (output) => delete output.runtime_receipt.active_branch,
  unknown_item: (output) => output.operations.push(operation({ id: "x" }, { id: "x" })),
  reversed_range: (output, items) => output.operations.push(operation(items[1], items[0])),
  overlapping_ranges: (output) => output.operations.push({ ...output.operations[0] }),
  splits_tool_pair: (output, items) =>
    output.operations[0].endItemId = items.find(({ call_id }) => call_id).id,
  touches_opaque_item: (output) => output.operations[0].encrypted_content = "AAAA",
  empty_summary: (output) => output.operations[1].summary = " \n\x1b[0m",
  over_budget: (output) => output.operations[0].summary = "word ".repeat(30_000),
  receipt_mismatch: (output) => output.runtime_receipt.dropped_or_merged_item_ranges.pop(),
  drops_control_state: (output) => output.runtime_receipt.carried_forward_tasks = [],
};

testOnBothHosts("each rule gives its reason, alone and before all later ones", (box, start) => {
  const { request, request: { items }, judge } = atGate(box, firstTurn(start()));
  const valid = replacing(request, [rangeOf(items[0], items.at(-2)), rangeOf(items.at(-1), items.at(-1))]);
  assert.equal(judge(valid).receipt.reason, "ok");

  const piled = structuredClone(valid);
  for (const [reason, spoil] of Object.entries(FAULTS).reverse()) {
    for (const candidate of [structuredClone(valid), piled]) {
      spoil(candidate.hookSpecificOutput, items);
      const { status, stderr, receipt, history } = judge(candidate);
      assert.deepEqual([status, receipt.reason, receipt.outcome], [1, reason, "unchanged"]);
      assert.ok(stderr.includes(reason), stderr);
      assert.deepEqual(history, items);
    }
  }
  assert.equal(existsSync(box.state), false);
});

testOnBothHosts("a summary is marked as one, and stands where its range was", (box, start) => {
  const { request, request: { items }, judge } = atGate(box, firstTurn(start()));
  const candidate = replacing(request, [rangeOf(items.find(({ call_id }) => call_id), items.at(-2))]);
  const { status, history, receipt } = judge(candidate);
  assert.deepEqual([status, receipt.outcome], [0, "replaced"]);
  assert.deepEqual(history.slice(-3).map(({ kind }) => kind), ["user", "summary", "assistant"]);
  assert.match(history.at(-2).text, /^<prep-compact-summary>\n.*not a message from the user.*Work went on/s);
  assert.doesNotMatch(JSON.stringify(history), /rounding test/);
});

Deno.test("one summary in place of operations replaces the input range, and both at once are malformed", () => {
  using box = sandbox();
  const { request, judge } = atGate(box, firstTurn(claude()));
  const both = { ...replacingAll(request).hookSpecificOutput, model_visible_summary: "All of it." };
  assert.equal(judge(answer(both)).receipt.reason, "malformed_output");
  const { history } = judge(answer({ ...both, operations: undefined }));
  assert.deepEqual(history.map(({ text }) => text.includes("All of it.")), [true]);
});

Deno.test("no output and an accept both leave the compaction to the host", () => {
  using box = sandbox();
  const { judge } = atGate(box, firstTurn(claude()));
  for (const { status, receipt } of ["", " \n", answer({ decision: "accept" })].map(judge)) {
    assert.deepEqual([status, receipt.decision, receipt.outcome], [0, "accept", "host"]);
  }
});

Deno.test("each of the ten fields is required, and each piece of control state must be carried", () => {
  using box = sandbox();
  const session = firstTurn(claude()).user("Go on.").call("Bash", { command: "rm -r db" }).deny("No.")
    .call("ExitPlanMode", { plan: "# Keep the database" });
  const { request, request: { items }, judge } = atGate(box, session);
  const reasonWith = (change) => {
    const candidate = replacing(request, [rangeOf(items[0], items[0])]);
    Object.assign(candidate.hookSpecificOutput.runtime_receipt, change);
    return judge(candidate).receipt.reason;
  };
  const fields = Object.keys(replacingAll(request).hookSpecificOutput.runtime_receipt);
  assert.equal(fields.length, 10);
  for (const key of fields) assert.equal(reasonWith({ [key]: undefined }), "missing_receipt_field", key);

  const { execution_surface: _surface, ...state } = request.control_state;
  for (const [key, value] of Object.entries(state)) {
    assert.equal(reasonWith({ [key]: Array.isArray(value) ? ["other"] : null }), "drops_control_state", key);
  }
  assert.equal(reasonWith({ input_item_range: rangeOf(items[1], items[2]) }), "receipt_mismatch");
});

Deno.test("parallel calls go together with their results, and a call that awaits its result stays", () => {
  using box = sandbox();
  const session = claude().user("Look.").call("Read", { file_path: "/a" });
  const first = session.lastCall;
  session.call("Read", { file_path: "/b" }).result({ output: "a" }, first).result({ output: "b" })
    .call("Read", { file_path: "/c" });
  const { request, request: { items }, judge } = atGate(box, session);
  const reasonFor = (from, to) => judge(replacing(request, [rangeOf(items[from], items[to])])).receipt.reason;
  for (const ends of [[1, 3], [2, 4], [2, 3], [0, 5], [5, 5]]) {
    assert.equal(reasonFor(...ends), "splits_tool_pair");
  }
  assert.equal(reasonFor(1, 4), "ok");
});

Deno.test("an encrypted summary is shown without its content, and cannot be replaced", () => {
  using box = sandbox();
  const { request, request: { items }, judge } = atGate(box, firstTurn(codex()).compact("").user("Go on."));
  assert.deepEqual(Object.keys(items.at(-2)), ["id", "kind", "tokens"]);
  assert.equal(judge(replacingAll(request)).receipt.reason, "touches_opaque_item");
  assert.equal(judge(replacing(request, [rangeOf(items[0], items.at(-3))])).receipt.reason, "ok");
});

Deno.test("the budget counts the kept items too, whatever budget the candidate claims", () => {
  using box = sandbox();
  const { request, judge } = atGate(
    box,
    claude().user("Look.").run("ls", { output: "file ".repeat(30_000) }),
  );
  const candidate = replacing({ ...request, output_budget: 1e9 }, [
    rangeOf(request.items[0], request.items[0]),
  ]);
  assert.equal(judge(candidate).receipt.reason, "over_budget");
});

Deno.test("a range that ends after the declared input is a mismatch", () => {
  using box = sandbox();
  const { request, request: { items }, judge } = atGate(box, firstTurn(claude()));
  const candidate = replacingAll(request);
  candidate.hookSpecificOutput.runtime_receipt.input_item_range = rangeOf(items[0], items.at(-2));
  assert.equal(judge(candidate).receipt.reason, "receipt_mismatch");
});

Deno.test("no summary may stand between a call and its result", () => {
  using box = sandbox();
  const session = claude().user("Look.").call("Read", { file_path: "/a" });
  const first = session.lastCall;
  session.call("Read", { file_path: "/b" }).result({ output: "b" }).result({ output: "a" }, first);
  const { request, request: { items }, judge } = atGate(box, session);
  assert.equal(items[2].call_id, items[3].call_id);
  assert.equal(judge(replacing(request, [rangeOf(items[2], items[3])])).receipt.reason, "splits_tool_pair");
});
