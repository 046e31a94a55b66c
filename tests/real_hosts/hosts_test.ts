import assert from "node:assert/strict";
import { claude } from "./support/claude.ts";
import { codex, remoteCodex } from "./support/codex.ts";
import { machine } from "./support/machine.ts";
import { USELESS_SUMMARY } from "./support/mock_model.ts";
import { TRIGGERS } from "./support/session.ts";
import { assertHolds, assertLacks } from "./support/text.ts";

// Nothing of ours is installed here: a failure means that a host has changed, or its driver is wrong.
for (const host of [claude, codex, remoteCodex]) {
  Deno.test(`${host.name} alone compacts on each trigger, drops tool output and resumes`, async () => {
    await using user = machine(host);
    const session = await user.open();
    for (const trigger of TRIGGERS) {
      assertHolds(await session.shell("echo $((6 * 7))-apples"), "42-apples");
      await session.chat();
      const { request, summaries } = await session.compact(trigger);
      assert.deepEqual(summaries.map((summary) => summary.remote), [host.remote]);
      assertHolds(request.text, USELESS_SUMMARY);
      assertLacks(request.text, "42-apples");
    }
    await session.resume();
    assertHolds((await session.prompt("Carry on.")).request.text, USELESS_SUMMARY);
  });
}
