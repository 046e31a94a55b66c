import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { briefIn, partsIn, section } from "./support/brief.ts";
import { machine } from "./support/machine.ts";
import { opencode1, opencode2 } from "./support/opencode.ts";
import { pi } from "./support/pi.ts";
import { TRIGGERS } from "./support/session.ts";
import { assertHolds, assertLacks, count } from "./support/text.ts";
import { warningsWhileHigh } from "./support/warnings.ts";

const RULE = "Prices stay in whole cents throughout.";
const PIN = "leave the legacy tables alone";
const FINDING = "The root cause is that the gateway retries after 8 seconds.";
const LAST = "Add a gift wrap option.";

/** Starts some work, and returns what follows each of three compactions, the last in mid-turn. */
async function compactThrice(user, host) {
  const session = await user.open();
  const { create, shell } = host.steps;
  const { shown } = await session.prompt(`pin: ${PIN}\nRework the checkout. ${RULE}`, [
    create(join(user.project, "cart.js")),
    shell("echo port $((8000 + 417)); echo 5 > rates.txt"),
    { say: FINDING },
  ]);
  const turns = [];
  for (const trigger of TRIGGERS) {
    await session.chat(3);
    turns.push(await session.compact(trigger, trigger === "mid-turn" ? LAST : undefined));
    assert.ok(turns.at(-1).summaries.length > 0, trigger);
  }
  return { session, turns, shown };
}

for (const host of [pi, opencode1, opencode2]) {
  Deno.test(`${host.name}: a rule, a pin, a finding and changed files outlive three compactions`, async (t) => {
    await using user = machine(host);
    user.placeBinary();
    await user.install();
    const { session, turns, shown } = await compactThrice(user, host);
    for (const { requests } of turns) {
      const first = requests[requests.findLastIndex(({ summarizes }) => summarizes) + 1];
      assertHolds(briefIn(first), RULE, FINDING, "cart.js", "rates.txt");
      assertHolds(section(briefIn(first), "Pinned by the user"), PIN);
    }
    const { request } = turns.at(-1);
    assertHolds(section(briefIn(request), "Current request"), LAST);

    await t.step("the user is told of the pin and of each restoring, once", () => {
      assert.equal(count(shown.join("\n"), `Pinned "${PIN}"`), 1);
      for (const turn of turns) assert.equal(count(turn.shown.join("\n"), "restored the record"), 1);
    });

    await t.step("each summary is steered, and is written without the brief", () => {
      for (const { summaries } of turns) {
        assertHolds(JSON.stringify(summaries.at(-1).body), "End the summary with these five slots");
        assert.deepEqual(partsIn(summaries[0].text), []);
      }
    });

    await t.step("later requests begin with the same messages, also after a resume", async () => {
      const opening = ({ history }) => history.slice(0, request.history.length);
      assert.deepEqual(opening((await session.prompt("pin: use tabs")).request), request.history);
      await session.resume();
      assert.deepEqual(opening((await session.prompt("Carry on.")).request), request.history);
    });

    await t.step("recall finds the session from the agent's shell", async () => {
      const [, command] = briefIn(request).match(/run: (.+ recall) /);
      assertHolds(await session.shell(`${command} port`), "port 8417");
    });

    await t.step("receipts, audit and doctor know of it all", () => {
      const report = (command) => user.box.json([command, "--session", session.id, "--json"]);
      assert.deepEqual(
        report("receipts").receipts.map(({ trigger, outcome }) => `${trigger} ${outcome}`),
        ["manual host", "auto host", "auto host"],
      );
      assert.deepEqual(report("audit").compactions.map(({ brief }) => brief), Array(3).fill("delivered"));
      assert.deepEqual(
        user.box.json(["doctor", "--json"]).findings.filter(({ level }) => level !== "ok"),
        [],
      );
    });
  });

  Deno.test(`${host.name}: without install, three compactions lose them`, async () => {
    await using user = machine(host);
    const { turns } = await compactThrice(user, host);
    // pi itself lists the files that its editing tools have changed.
    assertLacks(
      turns.at(-1).request.text,
      RULE,
      PIN,
      FINDING,
      "rates.txt",
      ...host === pi ? [] : ["cart.js"],
    );
  });

  Deno.test(`${host.name}: the warning comes once, the point is the host's, and a lost binary costs nothing`, async () => {
    await using user = machine(host);
    const binary = user.placeBinary();
    await user.install();
    const session = await user.open();
    const warnings = await warningsWhileHigh(session, host);
    assert.equal(warnings.length, 1, warnings.join("\n"));
    assertHolds(warnings[0], host.skill);
    for (const { text } of user.model.requests) assertLacks(text, "prep-compact");

    const { compaction_point: point } = user.box.json(["status", "--session", session.id, "--json"]);
    const compactsAt = async (tokens) =>
      (await session.prompt("Go.", [{ ...host.steps.shell("true"), tokens }])).requests.some((r) =>
        r.summarizes
      );
    assert.deepEqual([await compactsAt(point - 200), await compactsAt(point + 200)], [false, true]);

    rmSync(binary);
    await session.chat();
    const { failed, request } = await session.compact("mid-turn");
    assert.deepEqual([failed, request.summarizes, partsIn(request.text)], [false, false, []]);
  });
}
