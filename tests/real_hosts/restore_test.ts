import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { briefIn, partsIn, section } from "./support/brief.ts";
import { claude } from "./support/claude.ts";
import { codeModeCodex, codex, remoteCodex } from "./support/codex.ts";
import { machine } from "./support/machine.ts";
import { TRIGGERS } from "./support/session.ts";
import { assertHolds, assertLacks, count } from "./support/text.ts";

const RULE = "Prices stay in whole cents throughout.";
const PIN = "leave the legacy tables alone";
const TODO = "Migrate the coupon codes";
const CHECK = "node --test checkout.test.js";

/** Starts some work, and returns the model's first request after each of five compactions. */
async function compactFiveTimes(user, host, trigger) {
  const session = await user.open();
  const { todo, create, shell } = host.steps;
  await session.prompt(`Rework the checkout. ${RULE}`, [create(join(user.project, "cart.js")), todo(TODO)]);
  await session.prompt(`pin: ${PIN}\nNow run the tests.`, [shell(CHECK)]);
  const requests = [];
  while (requests.length < 5) {
    await session.chat();
    const { request, summaries } = await session.compact(trigger);
    assert.equal(summaries.length, 1);
    requests.push(request);
  }
  return requests;
}

for (const host of [claude, codex, remoteCodex, codeModeCodex]) {
  for (const trigger of TRIGGERS) {
    Deno.test(`${host.name}: a rule, pin, todo and failing check outlive five ${trigger} compactions`, async () => {
      await using user = machine(host);
      await user.install();
      for (const request of await compactFiveTimes(user, host, trigger)) {
        const brief = briefIn(request);
        assertHolds(request.text, RULE);
        assertHolds(section(brief, "Pinned by the user"), PIN);
        assertHolds(section(brief, "Open todos"), TODO);
        assertHolds(section(brief, "Checks"), CHECK, "failed");
        assertHolds(brief, "cart.js");
      }
    });

    Deno.test(`${host.name}: without install, five ${trigger} compactions lose them`, async () => {
      await using user = machine(host);
      const { text } = (await compactFiveTimes(user, host, trigger)).at(-1);
      // Codex itself keeps the user's latest messages.
      assertLacks(text, TODO, CHECK, ...host === claude ? [RULE, PIN] : []);
    });
  }
}

for (const host of [claude, codex]) {
  for (const trigger of TRIGGERS) {
    Deno.test(`${host.name}: a pin typed just before the ${trigger} compaction is restored`, async () => {
      await using user = machine(host);
      await user.install();
      const session = await user.open();
      await session.chat();
      const { request, shown } = await session.compact(trigger, `pin: ${PIN}\nLook at the schema.`);
      assertHolds(section(briefIn(request), "Pinned by the user"), PIN);
      assert.equal(shown.filter((line) => line.includes(PIN)).length, 1, shown.join("\n"));
    });

    Deno.test(`${host.name}: after the ${trigger} compaction no finished request is current`, async () => {
      await using user = machine(host);
      await user.install();
      const session = await user.open();
      await session.prompt("Rename the basket module.");
      await session.chat();
      const { request } = await session.compact(trigger, "Add a gift wrap option.");
      const current = section(briefIn(request), "Current request");
      assertLacks(current, "Rename the basket module.");
      (trigger === "mid-turn" ? assertHolds : assertLacks)(current, "Add a gift wrap option.");
    });
  }

  Deno.test(`${host.name}: the brief arrives once after compact, quit, resume, and stays single`, async () => {
    await using user = machine(host);
    await user.install();
    const session = await user.open();
    await session.prompt(`pin: ${PIN}\nRework the checkout.`);
    await session.chat();
    await session.typeCompact();
    for (let resumes = 0; resumes < 2; resumes++) {
      await session.resume();
      assertHolds(briefIn((await session.prompt("Carry on.")).request), PIN);
    }
  });

  Deno.test(`${host.name}: the brief arrives once after two compactions with no prompt between`, async () => {
    await using user = machine(host);
    await user.install();
    const session = await user.open();
    await session.prompt(`pin: ${PIN}\nRework the checkout.`);
    await session.chat();
    await session.typeCompact();
    await session.typeCompact();
    assertHolds(briefIn((await session.prompt("Carry on.")).request), PIN);
  });

  Deno.test(`${host.name}: a session that never compacted gets no brief on resuming`, async () => {
    await using user = machine(host);
    await user.install();
    const session = await user.open();
    await session.prompt(`pin: ${PIN}\nRework the checkout.`);
    await session.resume();
    assert.deepEqual(partsIn((await session.prompt("Carry on.")).request.text), []);
  });

  Deno.test(`${host.name}: a subagent gets the pins, and its compaction brings no brief`, async () => {
    await using user = machine(host);
    await user.install();
    const session = await user.open();
    await session.prompt(`pin: ${PIN}\nRework the checkout.`);
    const { shell, delegate } = host.steps;
    const { requests } = await session.prompt("Delegate the tax table.", delegate("Write the tax table."), [
      shell("echo one"),
      { ...shell("echo two"), tokens: host.tokens.full },
    ]);
    const subagent = requests.filter((request) => request.thread === "subagent");
    assert.deepEqual(subagent.map((request) => request.summarizes), [false, false, true, false]);
    // After a subagent's compaction, Codex takes text only from a hook on every tool call.
    assert.deepEqual(subagent.map(({ text }) => count(text, PIN)), [1, 1, 1, host === claude ? 1 : 0]);
    for (const { text } of subagent) assertLacks(text, "Rework the checkout");
    for (const { text } of requests) assert.deepEqual(partsIn(text), []);
  });

  Deno.test(`${host.name}: a subagent sees a pin from the very prompt that starts it`, async () => {
    await using user = machine(host);
    await user.install();
    const session = await user.open();
    const { requests } = await session.prompt(`pin: ${PIN}\nDelegate it.`, host.steps.delegate("Write it."));
    assertHolds(requests.find(({ thread }) => thread === "subagent").text, PIN);
  });

  Deno.test(`${host.name}: a root cause and a commit of the first turn stand once after five compactions`, async () => {
    await using user = machine(host);
    await user.install();
    const session = await user.open();
    const cause = "The root cause is that the gateway retries after 8 seconds.";
    const commit = 'git -c user.name=A -c user.email=a@example.com commit -m "Store event ids"';
    execFileSync("git", ["init", "-q"], user.place);
    await session.prompt("Why do refunds run twice?", [
      host.steps.create(join(user.project, "ids.js")),
      host.steps.shell(`git add . && ${commit}`),
      { say: cause },
    ]);
    const hash = execFileSync("git", ["rev-parse", "--short=7", "HEAD"], { ...user.place, encoding: "utf8" })
      .trim();
    let text;
    for (const trigger of [...TRIGGERS, "manual", "mid-turn"]) {
      await session.chat();
      ({ text } = (await session.compact(trigger)).request);
    }
    assert.deepEqual([count(text, cause), count(text, `commit ${hash} "Store event ids"`)], [1, 1]);
  });

  // Codex counts its cap in bytes and Claude Code in UTF-16 units, so Japanese is the worst case for one.
  const sentences = {
    English: (n) => `Warehouse ${n} ships ${"on the weekday that its contract names, ".repeat(4)}by road.`,
    Japanese: (n) =>
      `倉庫${n}の荷物は、${"それぞれの契約書に書かれている曜日に、".repeat(8)}陸路で発送します。`,
  };
  for (const [language, sentence] of Object.entries(sentences)) {
    Deno.test(`${host.name}: a brief of nearly 30,000 characters in ${language} arrives whole`, async () => {
      await using user = machine(host);
      user.box.configure({ brief_percent: 25 });
      await user.install();
      const session = await user.open();
      // As pins, since a long message that Codex keeps is shortened.
      for (let turn = 0; turn < 20; turn++) {
        await session.prompt(
          Array.from({ length: 12 }, (_, n) => `pin: ${sentence(turn * 12 + n)}`).join("\n"),
        );
      }
      await session.chat();
      const { request } = await session.compact("mid-turn");
      const brief = briefIn(request);
      assert.ok(brief.length > 28_000 && brief.length <= 30_000, `${brief.length} characters`);
      assertHolds(brief, `recall --session ${session.id}`);
      assertLacks(brief, "truncated");
    });
  }
}
