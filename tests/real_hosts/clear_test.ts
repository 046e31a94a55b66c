import assert from "node:assert/strict";
import { BINARY } from "../support/sandbox.ts";
import { briefIn, partsIn, section } from "./support/brief.ts";
import { claude } from "./support/claude.ts";
import { codex } from "./support/codex.ts";
import { machine } from "./support/machine.ts";
import { assertHolds, assertLacks } from "./support/text.ts";

const PIN = "leave the legacy tables alone";
const SAID = "The mobile app reads the totals as strings.";
const PLAN = "# Round the totals\n\n1. Round each line.";
const OFFER = /Type \/prep-compact continue/;

/** The handoff of the newest session. */
function newest({ box }) {
  const [{ id }] = box.json(["sessions", "--json"]).sessions;
  return box.json(["handoff", "--session", id]);
}

async function assertInherited(user, terminal, request) {
  const brief = briefIn(request);
  assertHolds(section(brief, "Pinned by the user"), PIN);
  assertHolds(brief, SAID);
  assertLacks(brief, "refus", "not approved", "interrupted");

  await terminal.shows(/Started\./);
  await terminal.idle();
  await terminal.prompt("Go on.");
  const handoff = newest(user);
  assert.deepEqual([handoff.pins, handoff.waiting, handoff.plan.title], [
    [{ text: PIN }],
    [],
    "Round the totals",
  ]);
  assert.equal(handoff.requests.filter(({ text }) => text.includes(SAID)).length, 1);
  assertLacks(JSON.stringify(handoff.story), "reject", "interrupted");
}

async function proposeInClaude(user) {
  const settings = JSON.parse(user.box.read(claude.hooksFile));
  user.box.write(claude.hooksFile, JSON.stringify({ ...settings, showClearContextOnPlanAccept: true }));
  const terminal = await user.terminal([...claude.terminal.command, "--permission-mode=plan"]);
  await terminal.prompt(`pin: ${PIN}`);
  await terminal.type(`Plan the rounding. ${SAID}`);
  const write = (request) => claude.steps.create(/\/[^\n`]*\/plans\/[\w-]+\.md/.exec(request.text)[0], PLAN);
  await terminal.turn("Enter", [write(user.model.requests.findLast(({ thread }) => thread === "main")), {
    tool: "ExitPlanMode",
    input: {},
  }]);
  await terminal.asks(/1\. Yes, clear context/);
  return terminal;
}

Deno.test("Claude Code: a plan that is approved with a cleared context inherits the record", async () => {
  await using user = machine(claude);
  await user.install();
  const terminal = await proposeInClaude(user);
  await assertInherited(user, terminal, await terminal.turn("Enter", [{ say: "Started." }]));
});

Deno.test("Claude Code: a /clear that is typed after Esc on a plan restores nothing", async () => {
  await using user = machine(claude);
  await user.install();
  const terminal = await proposeInClaude(user);
  await terminal.press("Escape");
  await terminal.shows(/rejected|Interrupted/i);
  await terminal.type("/clear");
  await terminal.press("Enter");
  await terminal.shows(OFFER);
  assertLacks((await terminal.prompt("Something else.")).text, PIN, SAID);
});

Deno.test("Codex: a plan that is approved with a cleared context inherits the record", async () => {
  await using user = machine(codex);
  await user.install();
  const terminal = await user.terminal();
  await terminal.prompt(`pin: ${PIN}`);
  await terminal.press("BTab");
  await terminal.shows(/Plan mode/i);
  await terminal.type(`Plan the rounding. ${SAID}`);
  await terminal.turn("Enter", [{ say: `<proposed_plan>\n${PLAN}\n</proposed_plan>` }]);
  const [, choice] = await terminal.asks(/(\d)\. Yes, clear context/);
  await assertInherited(user, terminal, await terminal.turn(choice, [{ say: "Started." }]));
});

Deno.test("Codex: a typed /clear restores nothing", async () => {
  await using user = machine(codex);
  await user.install();
  const terminal = await user.terminal();
  await terminal.prompt(`pin: ${PIN}`);
  await terminal.type("/clear");
  await terminal.press("Enter");
  await terminal.gone(PIN);
  assertLacks((await terminal.prompt("Something else.")).text, PIN);
});

Deno.test("Claude Code: two terminals that clear at once get back their own record, and only on request", async () => {
  await using user = machine(claude);
  await user.install();
  const pins = ["keep the walrus", "keep the penguin"];
  const terminals = [await user.terminal(), await user.terminal()];
  for (const [index, terminal] of terminals.entries()) {
    await terminal.prompt(`pin: ${pins[index]}`);
    await terminal.type("/clear");
  }
  await Promise.all(terminals.map((terminal) => terminal.press("Enter")));

  for (const [index, terminal] of terminals.entries()) {
    await terminal.shows(OFFER);
    const { text } = await terminal.prompt("Hello again.");
    assertLacks(text, ...pins);
    assert.deepEqual(partsIn(text), []);
    const request = await terminal.prompt("/prep-compact continue");
    assertHolds(section(briefIn(request), "Pinned by the user"), pins[index]);
    assertLacks(request.text, pins[1 - index]);
    await terminal.prompt("Go on.");
    assert.deepEqual(newest(user).pins, [{ text: pins[index] }]);
  }
});

Deno.test("Claude Code: continue hands the terminal to a new session that has the record, with nothing installed", async () => {
  await using user = machine(claude);
  const old = await user.open();
  await old.prompt(`pin: ${PIN}\n${SAID}`);
  await old.quit();
  const terminal = await user.terminal([BINARY, "continue", old.id]);
  assertHolds(briefIn(await terminal.prompt("Go on.")), PIN, SAID);
});
