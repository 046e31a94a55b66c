import { join } from "node:path";
import { briefIn, section } from "./support/brief.ts";
import { claude } from "./support/claude.ts";
import { codex } from "./support/codex.ts";
import { machine } from "./support/machine.ts";
import { runSkill, runSkillByHand } from "./support/skill.ts";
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

  Deno.test(`${host.name}: where no hook runs, the skill names the command that prints the facts`, async () => {
    await using user = machine(host);
    user.placeBinary();
    await user.install();
    user.box.write(host.hooksFile, "{}");
    const session = await user.open();
    await session.prompt("Rework the checkout.", [host.steps.create(join(user.project, "cart.js"))]);
    assertHolds(await runSkillByHand(session, host), "Rework the checkout", "cart.js");
  });

  Deno.test(`${host.name}: two compactions after the skill, neither its facts nor its order stand`, async () => {
    await using user = machine(host);
    await user.install();
    const session = await user.open();
    await session.prompt("pin: never touch the walrus\nRework the checkout.");
    assertHolds(await runSkill(session, host), "never touch the walrus");
    await session.prompt("unpin: walrus");
    await session.chat();
    await session.compact("manual");
    const { request } = await session.compact("mid-turn");
    assertLacks(request.text, "in force", "prep-compact-facts>", "only write the line");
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
