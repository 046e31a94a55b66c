import { join } from "node:path";
import { briefIn, section } from "./support/brief.ts";
import { claude } from "./support/claude.ts";
import { codex } from "./support/codex.ts";
import { machine } from "./support/machine.ts";
import { runSkill } from "./support/skill.ts";
import { assertHolds, assertLacks } from "./support/text.ts";

const DECISION = "round per line because invoices do";

for (const host of [claude, codex]) {
  Deno.test(`${host.name}: the skill gets its own session's facts beside a second session`, async () => {
    await using user = machine(host);
    user.placeBinary();
    await user.install();
    const [first, second] = [await user.open(), await user.open()];
    await first.prompt("Rework the checkout.", [host.steps.create(join(user.project, "cart.js"))]);
    await second.prompt("Translate the newsletter.", [host.steps.create(join(user.project, "letter.md"))]);

    const firstFacts = await runSkill(first, host);
    assertHolds(firstFacts, "Rework the checkout", "cart.js");
    assertLacks(firstFacts, "newsletter", "letter.md");

    const secondFacts = await runSkill(second, host);
    assertHolds(secondFacts, "Translate the newsletter", "letter.md");
    assertLacks(secondFacts, "Rework the checkout", "cart.js");
  });

  Deno.test(`${host.name}: a decision in the skill's block is in the brief two compactions later`, async () => {
    await using user = machine(host);
    user.placeBinary();
    await user.install();
    const session = await user.open();
    await session.prompt("Rework the checkout.");
    const block = `goal: rework the checkout | next: edit cart.js | decisions: decided=${DECISION}`;
    const say = ["Ready:", "```", host === claude ? `/compact ${block}` : block, "```"].join("\n");
    await session.prompt(host.skill, [{ say }]);
    for (const trigger of ["automatic", "mid-turn"]) {
      await session.chat();
      const { request } = await session.compact(trigger);
      assertHolds(section(briefIn(request), "The agent's notes"), DECISION);
    }
  });
}
