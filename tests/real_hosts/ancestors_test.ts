import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { briefIn, section } from "./support/brief.ts";
import { claude } from "./support/claude.ts";
import { machine } from "./support/machine.ts";
import { assertHolds, assertLacks, count } from "./support/text.ts";

const PIN = "leave the legacy tables alone";

async function compactedSession(user, steps = []) {
  await user.install();
  const session = await user.open();
  await session.prompt(`pin: ${PIN}\nRework the checkout.`, [
    claude.steps.create(join(user.project, "cart.js")),
    ...steps,
  ]);
  await session.chat();
  await session.compact("manual");
  return session;
}

async function assertRestored(session) {
  await session.prompt("Add a gift wrap option.");
  await session.chat();
  const brief = briefIn((await session.compact("mid-turn", "Wrap it up.")).request);
  assertHolds(section(brief, "Pinned by the user"), PIN);
  assertHolds(section(brief, "Current request"), "Wrap it up.");
  assert.deepEqual(["Rework the checkout", "cart.js", "gift wrap"].map((text) => count(brief, text)), [
    1,
    1,
    1,
  ], brief);
}

Deno.test("Claude Code: a fork has all that came before its parent's compaction, which is audited once", async () => {
  await using user = machine(claude);
  const parent = await compactedSession(user);
  await parent.quit();
  await assertRestored(await user.open(undefined, { forkOf: parent.id }));
  assert.match(user.box.out(["audit", "--all"]), /\b2 compactions/);
});

Deno.test("Claude Code: the record outlives the rows that the host cuts out of its transcript", async () => {
  await using user = machine(claude);
  user.box.env.CLAUDE_CODE_TRANSCRIPT_LOCAL_GC = "1";
  // The host shortens only a large file.
  const bulk = (n) =>
    claude.steps.create(join(user.project, `bulk${n}.txt`), `${"filler ".repeat(20)}\n`.repeat(3000));
  const session = await compactedSession(user, Array.from({ length: 8 }, (_, n) => bulk(n)));
  await assertRestored(session);
  const { transcript_path } = user.box.json(["handoff", "--session", session.id]);
  assertLacks(readFileSync(transcript_path, "utf8"), "filler filler");
});
