import assert from "node:assert/strict";
import { join } from "node:path";
import { briefIn, partsIn, section } from "./support/brief.ts";
import { assertCarried, FINDING, PIN } from "./support/carried.ts";
import { claude } from "./support/claude.ts";
import { machine } from "./support/machine.ts";
import { opencode1, opencode2 } from "./support/opencode.ts";
import { pi } from "./support/pi.ts";
import { runSkill } from "./support/skill.ts";
import { assertHolds, assertLacks, count } from "./support/text.ts";

const DECISION = "round per line because invoices do";

for (const other of [pi, opencode1, opencode2]) {
  Deno.test(`Claude Code to ${other.name} and back, with a compaction in each, keeps all once`, async () => {
    await using first = machine(claude);
    await using second = machine(other, first.box);
    await first.install();
    await second.install();
    let session = await first.open();
    const files = ["cart.js"];
    const steps = [claude.steps.create(join(first.project, files[0])), { say: FINDING }];
    await session.prompt(`pin: ${PIN}\nRework the checkout.`, steps);

    for (const [user, host] of [[second, other], [first, claude]]) {
      await session.quit();
      // OpenCode 1 waits for the mock's answer to npm, so this process must not block.
      const args = ["continue", session.id, "--in", host.id, "--no-start", "--json"];
      const { session_id } = JSON.parse((await user.box.start(args).done).stdout);
      session = await user.open(session_id, { isNew: true });
      const { request } = await session.prompt("Go on.");
      assert.equal(request.history[0].role, "user");
      assertCarried(request, files);
      files.push(`${host.id}.js`);
      await session.prompt("Add a file.", [host.steps.create(join(user.project, files.at(-1)))]);
      await session.chat(3);
      assertCarried((await session.compact("mid-turn")).request, files);
    }
    assertHolds(first.box.out(["recall", "gateway", "--session", session.id]), FINDING);
    await session.quit();
  });

  Deno.test(`${other.name}: the skill gets the facts, its decision is kept, and a subagent gets the pins`, async () => {
    await using user = machine(other);
    user.placeBinary();
    await user.install();
    const session = await user.open();
    const { create, delegate, shell } = other.steps;
    await session.prompt(`pin: ${PIN}\nRework the checkout.`, [create(join(user.project, "cart.js"))]);
    assertHolds(await runSkill(session, other), "Rework the checkout", "cart.js");
    const say = `goal: rework the checkout | next: edit cart.js | decisions: decided=${DECISION}`;
    await session.prompt(other.skill, [{ say }]);

    if (delegate) {
      const { requests } = await session.prompt("Delegate the tax table.", delegate("Write the tax table."), [
        create(join(user.project, "tax.js")),
        { ...shell("echo two"), tokens: other.tokens.full },
      ]);
      const [start, , summary, next] = requests.slice(1);
      assert.equal(summary.summarizes, true);
      for (const { text } of [start, next]) {
        assert.deepEqual([count(text, PIN), partsIn(text)], [1, []], text);
        assertLacks(text, "Rework the checkout");
      }
    }

    await session.chat(3);
    const brief = briefIn((await session.compact("mid-turn")).request);
    assertHolds(section(brief, "The agent's notes"), DECISION);
    assertLacks(brief, "Prepare a compaction", "/skill:", "/prep-compact\n");
    if (delegate) assertHolds(brief, "tax.js");
  });
}

Deno.test("pi: after /new nothing is restored, until the user asks", async () => {
  await using user = machine(pi);
  await user.install();
  const session = await user.open();
  await session.prompt(`pin: ${PIN}\nRework the checkout.`, [{ say: FINDING }]);
  assertHolds((await session.call("new_session")).shown.join("\n"), `Type ${pi.skill} continue`);
  assertLacks((await session.prompt("Hello.")).request.text, PIN);
  assertCarried((await session.prompt(`${pi.skill} continue`)).request, []);
  await session.chat(3);
  assertCarried((await session.compact("mid-turn")).request, []);
});
