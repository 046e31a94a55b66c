import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { claude } from "../../tools/sessions/claude.ts";
import { firstTurn, live, requestsOf, RULE, testOnBothHosts } from "../faults/live_session.ts";
import { sandbox } from "../support/sandbox.ts";

const WITHOUT_QUOTES = {
  PREP_COMPACT_NO_USER_QUOTES: { env: { PREP_COMPACT_NO_USER_QUOTES: "1" }, settings: {} },
  user_quotes: { settings: { user_quotes: false } },
};

for (const [name, { env, settings }] of Object.entries(WITHOUT_QUOTES)) {
  testOnBothHosts(
    `${name} takes the user's words out of the store and leaves them in the brief`,
    async (box, start) => {
      const run = live(box, firstTurn(start()));
      run.fire("Stop");
      box.configure(settings);
      run.session.user("pin: zebras only\nCount the zebras.").midTurn("Young zebras too.").reply(
        "Which zebras?",
      );
      run.fire("Stop", { env });
      const brief = await run.compact(({ args, input }) => box.run(args, { input, env }));
      for (const words of [RULE, "zebras only", "Young zebras too."]) assert.ok(brief.includes(words), brief);
      assert.doesNotMatch(JSON.stringify(box.stored()), /zebra|leave the ledger/);
      assert.equal(run.stored().todos.length, 1);
    },
  );
}

Deno.test("an odd session id is stored under its SHA-1, and is still found by that id", () => {
  using box = sandbox();
  const run = live(box, firstTurn(claude()));
  const sha1 = (id) => createHash("sha1").update(id).digest("hex");
  const names = [
    ["a".repeat(64)],
    ...["a".repeat(65), "a.b", "a b", "セッション", "a\n"].map((id) => [id, sha1(id)]),
  ];
  for (const [id, name = id] of names) {
    run.fire("Stop", { extra: { session_id: id } });
    assert.ok(existsSync(join(box.state, `handoff-${name}.json`)), id);
    assert.deepEqual(requestsOf(box.json(["handoff", "--session", id])), [RULE]);
  }
});

Deno.test("turning user_quotes off takes a pending plan and old words out at the next hook of any kind", () => {
  using box = sandbox();
  const run = live(
    box,
    firstTurn(claude()).user("Plan the zebras.").call("ExitPlanMode", { plan: "# Herd the zebras" }),
  );
  run.fire("Stop");
  assert.match(JSON.stringify(box.stored()), /Herd the zebras/);
  box.configure({ user_quotes: false });
  for (const event of ["UserPromptSubmit", "Stop"]) {
    run.fire(event);
    assert.doesNotMatch(JSON.stringify(box.stored()), /zebra|leave the ledger|Tax is added/);
  }
});

Deno.test("started with no arguments and a payload, the binary acts as the hook and never exits 2", () => {
  using box = sandbox();
  const run = live(box, firstTurn(claude()));
  const bare = (event) => box.run([], { input: run.call(event).input });
  assert.deepEqual(bare("UserPromptSubmit"), { status: 0, stdout: "", stderr: "" });
  assert.match(bare("PreCompact").stdout, /goal/);
  assert.ok(bare("SessionStart").stdout.includes(RULE));
  assert.equal(box.run([], { input: '{"hook_event_name":"beforeSubmitPrompt"}' }).status, 0);
});
