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
