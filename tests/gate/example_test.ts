import assert from "node:assert/strict";
import { join } from "node:path";
import { findProgram } from "../../lib/sys/programs.ts";
import { ROOT } from "../../tools/compile.ts";
import { claude } from "../../tools/sessions/claude.ts";
import { codex } from "../../tools/sessions/codex.ts";
import { firstTurn, live, RULE, testOnBothHosts } from "../faults/live_session.ts";
import { sandbox } from "../support/sandbox.ts";
import { dryRun } from "./candidates.ts";

const NODE = findProgram("node");
const options = { ignore: !NODE };

function compacted(box, session) {
  const command = [NODE, join(ROOT, "docs/examples/keep_test_output.mjs")];
  box.configure({ provider: { command, on_failure: "fallback" } });
  const { receipt, history, stderr } = dryRun(box, live(box, session).select);
  assert.equal(receipt.outcome, "replaced", stderr);
  return { kinds: history.map(({ kind }) => kind).join(" "), texts: history.map(({ text }) => text) };
}

testOnBothHosts("the example provider keeps the latest test run and summarises the rest", (box, start) => {
  const session = firstTurn(start()).user("Fix it.").run("npm test", { exitCode: 1, output: "FAIL 2400" })
    .read("src/tax.test.ts").reply("It still fails.");
  const { kinds, texts } = compacted(box, session);
  assert.equal(kinds, "summary tool_call tool_result summary");
  assert.ok(
    texts[0].includes(RULE) && texts[2].includes("FAIL 2400") && texts[3].includes("It still fails."),
  );
  assert.doesNotMatch(texts.join(), /FAIL rounding/);
}, options);

Deno.test(
  "the example provider keeps a call that ran beside the tests, and one that still runs",
  options,
  () => {
    using box = sandbox();
    const session = claude().user("Check.").call("Bash", { command: "npm test" });
    const tests = session.lastCall;
    session.run("ls").result({ output: "ok" }, tests).say("Passed.").call("Bash", { command: "make" });
    assert.equal(
      compacted(box, session).kinds,
      "summary tool_call tool_call tool_result tool_result summary tool_call",
    );
  },
);

Deno.test("the example provider leaves an encrypted summary in its place", options, () => {
  using box = sandbox();
  assert.equal(compacted(box, firstTurn(codex()).compact("").user("Go on.")).kinds, "summary opaque summary");
});
