import assert from "node:assert/strict";
import { claude } from "../../tools/sessions/claude.ts";
import { sandbox } from "../support/sandbox.ts";
Deno.test("the first part is delivered however the three hooks race for the session", async () => {
  using box = sandbox();
  for (let round = 0; round < 150; round++) {
    const session = claude().user("Keep the ledger as it is.").reply("I will.");
    const input = JSON.stringify(session.payload("SessionStart", session.saveIn(box.home)));
    const hooks = ["3", "2", "1"].map((part) =>
      box.start(["hook", "claude", "--part", part], { input }).done
    );
    assert.match((await Promise.all(hooks))[2].stdout, /Keep the ledger/, `round ${round}`);
  }
});
