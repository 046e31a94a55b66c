import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { briefIn, partsIn } from "./support/brief.ts";
import { claude } from "./support/claude.ts";
import { codex } from "./support/codex.ts";
import { machine } from "./support/machine.ts";
import { TRIGGERS } from "./support/session.ts";
import { runSkill } from "./support/skill.ts";
import { assertHolds, count } from "./support/text.ts";
import { warningsWhileHigh } from "./support/warnings.ts";

const PIN = "leave the legacy tables alone";

const handoffsOf = ({ box }, session) =>
  readdirSync(box.home, { recursive: true }).filter((path) => path.endsWith(`handoff-${session.id}.json`));

for (const host of [claude, codex]) {
  Deno.test(`${host.name}: the plugin restores the brief and keeps the handoff in its data folder`, async () => {
    await using user = machine(host);
    user.placeBinary();
    await user.installPlugin();
    const session = await user.open();
    await session.prompt(`pin: ${PIN}\nRework the checkout.`);
    for (const trigger of TRIGGERS) {
      await session.chat();
      assertHolds(briefIn((await session.compact(trigger)).request), PIN);
    }
    assert.match(handoffsOf(user, session).join("\n"), /^\.\w+\/plugins\/data\/prep-compact[^\n]*$/);
  });

  Deno.test(`${host.name}: the plugin's skill gets the session's facts`, async () => {
    await using user = machine(host);
    user.placeBinary();
    await user.installPlugin();
    const session = await user.open();
    await session.prompt("Rework the checkout.", [host.steps.create(join(user.project, "cart.js"))]);
    assertHolds(await runSkill(session, host, host.pluginSkill), "Rework the checkout", "cart.js");
  });

  Deno.test(`${host.name}: without the binary the plugin says so once and harms nothing`, async () => {
    await using user = machine(host);
    await user.installPlugin();
    const session = await user.open();
    const turns = [await session.prompt("Rework the checkout.")];
    for (const trigger of TRIGGERS) {
      turns.push(await session.compact(trigger));
      assert.equal(turns.at(-1).summaries.length, 1);
    }
    turns.push(await session.prompt(host.pluginSkill));
    for (const { failed, request } of turns) {
      assert.equal(failed, false);
      assert.deepEqual(partsIn(request.text), []);
    }
    const notices = turns.flatMap((turn) => turn.shown).filter((line) => line !== "Done.");
    assert.equal(notices.length, 1, notices.join("\n"));
    assertHolds(notices[0], "prep-compact", "install");
  });

  Deno.test(`${host.name}: with the plugin and install together, each thing happens once`, async () => {
    await using user = machine(host);
    user.placeBinary();
    await user.installPlugin();
    await user.install();
    const session = await user.open();
    const { shown } = await session.prompt(`pin: ${PIN}\nRework the checkout.`);
    assert.equal(count(shown.join("\n"), PIN), 1);
    assert.equal((await warningsWhileHigh(session, host)).length, 1);
    for (const trigger of TRIGGERS) {
      await session.chat();
      const { request, summaries } = await session.compact(trigger);
      assertHolds(briefIn(request), PIN);
      if (host === claude) {
        assert.equal(count(summaries[0].text.split("Additional Instructions:")[1], "goal"), 1);
      }
    }
    assert.equal(user.box.json(["receipts", "--session", session.id, "--json"]).receipts.length, 3);
  });

  Deno.test(`${host.name}: with the plugin and install together, a session has one handoff`, async () => {
    await using user = machine(host);
    user.placeBinary();
    await user.installPlugin();
    await user.install();
    const session = await user.open();
    await session.chat();
    await session.compact("manual");
    assert.equal(handoffsOf(user, session).length, 1, handoffsOf(user, session).join("\n"));
  });
}
