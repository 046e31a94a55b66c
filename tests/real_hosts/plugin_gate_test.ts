import assert from "node:assert/strict";
import { briefIn } from "./support/brief.ts";
import { gatedSession, OLD_OUTPUT, PIN, PROVIDER_SUMMARY, receiptTrigger } from "./support/gate.ts";
import { machine } from "./support/machine.ts";
import { USELESS_SUMMARY } from "./support/mock_model.ts";
import { opencode1, opencode2 } from "./support/opencode.ts";
import { pi } from "./support/pi.ts";
import { TRIGGERS } from "./support/session.ts";
import { assertHolds, assertLacks, count } from "./support/text.ts";

for (const host of [pi, opencode1, opencode2]) {
  Deno.test(`${host.name}: extractive replaces the summary on each trigger`, async () => {
    await using user = machine(host);
    const { session, assertReceipts } = await gatedSession(user, host, ["--provider", "extractive"]);
    for (const trigger of TRIGGERS) {
      await session.chat();
      const { request, summaries, failed } = await session.compact(trigger, `Look at the ${trigger} case.`);
      assert.equal(failed, false);
      // OpenCode 1 always asks the model, but has nothing to send it.
      assert.deepEqual(summaries.map(({ text }) => text.length < 200), host === opencode1 ? [true] : []);
      assertLacks(request.text, USELESS_SUMMARY);
      assertHolds(briefIn(request), PIN);
      const once = ["<prep-compact-summary>", "Rework the checkout.", `Look at the ${trigger} case.`];
      const history = request.text.replace(/## Current request[^]*?\n\n/, "");
      assert.deepEqual(once.map((text) => count(history, text)), [1, 1, 1], request.text);
    }
    await session.chat(1);
    assertReceipts(...TRIGGERS.map((trigger) => ({ trigger: receiptTrigger(trigger), outcome: "replaced" })));
  });

  Deno.test(`${host.name}: each policy holds, and the session goes on after a refusal`, async () => {
    await using user = machine(host);
    const { session, provide, assertReceipts } = await gatedSession(user, host);

    provide("replace", "fail-closed");
    const replaced = await session.compact("mid-turn", "Mind the tail.");
    assertHolds(replaced.request.text, PROVIDER_SUMMARY, "Mind the tail.");
    assertLacks(replaced.request.text, OLD_OUTPUT, USELESS_SUMMARY);

    provide("patch", "fallback");
    await session.chat();
    const { request } = await session.compact("mid-turn");
    assertHolds(request.text, USELESS_SUMMARY);
    assertHolds(briefIn(request), PIN);

    provide("reject", "fail-closed");
    await session.shell("echo $((6 * 9))-pears");
    await session.chat();
    const refused = await session.compact("mid-turn");
    assert.deepEqual(refused.summaries, []);
    assertHolds(refused.shown.join("\n"), "left the history as it was", "not during a release");
    // pi goes on with its whole history, and OpenCode ends the turn.
    assert.equal(refused.requests.length, host === pi ? 2 : 1);
    assertReceipts(
      { outcome: "replaced", reason: "ok" },
      { outcome: "fallback", reason: "host_cannot_apply" },
      { outcome: "unchanged", reason: "rejected" },
    );

    provide("accept", "fail-closed");
    const mended = await session.prompt("Carry on.");
    assert.deepEqual([mended.failed, mended.request.summarizes], [false, false]);
    assertHolds(mended.requests[0].text, "54-pears");
  });
}
