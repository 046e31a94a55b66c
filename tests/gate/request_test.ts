import assert from "node:assert/strict";
import { toJsonSchema } from "@valibot/to-json-schema";
import { CandidateSchema, GateRequestSchema, ReceiptSchema } from "../../lib/model/gate.ts";
import { HandoffSchema } from "../../lib/model/handoff.ts";
import { firstTurn, testOnBothHosts } from "../faults/live_session.ts";
import { assertSatisfies } from "../fuzz/in_process.ts";
import { atGate, replacingAll } from "./candidates.ts";

testOnBothHosts("what the commands print satisfies the validators that `schema` publishes", (box, start) => {
  const { select, request, judge } = atGate(box, firstTurn(start()));
  const outputs = {
    request: [GateRequestSchema, request],
    candidate: [CandidateSchema, replacingAll(request)],
    receipt: [ReceiptSchema, judge(replacingAll(request)).receipt, judge("prose").receipt],
    handoff: [HandoffSchema, box.json(["handoff", ...select])],
  };
  for (const [name, [validator, ...values]] of Object.entries(outputs)) {
    assert.deepEqual(box.json(["schema", name]), toJsonSchema(validator));
    for (const value of values) assertSatisfies(validator, value);
  }
});

testOnBothHosts("items are what the model sees now, with mid-turn words and ids that last", (box, start) => {
  const session = start().user("Old.").run("ls", { output: "compacted away" }).compact("Work went on.")
    .user("Again.").run("pwd").midTurn("Hurry.").reply("Done.");
  const { items } = atGate(box, session).request;
  assert.deepEqual(items.map(({ kind }) => kind).slice(-6), [
    "summary",
    "user",
    "tool_call",
    "tool_result",
    "user",
    "assistant",
  ]);
  assert.doesNotMatch(JSON.stringify(items), /compacted away/);

  const later = atGate(box, session.user("Again.").reply("Done.")).request.items;
  assert.deepEqual(later.slice(0, -2), items);
  assert.equal(new Set(later.map(({ id }) => id)).size, later.length);
});

testOnBothHosts("a provider never sees reasoning", (box, start) => {
  const session = start().user("Think.");
  const text = "a private thought";
  if (session.host === "claude") session.assistantRow({ type: "thinking", thinking: text, signature: text });
  else session.row("response_item", { type: "reasoning", summary: [{ text }], encrypted_content: text });
  const request = JSON.stringify(atGate(box, session.reply("Thought through.")).request);
  assert.ok(request.includes("Thought through.") && !request.includes(text));
});
