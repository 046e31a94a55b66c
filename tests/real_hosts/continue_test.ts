import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { briefIn, section } from "./support/brief.ts";
import { assertCarried, FINDING, PIN } from "./support/carried.ts";
import { claude } from "./support/claude.ts";
import { codex } from "./support/codex.ts";
import { machine } from "./support/machine.ts";
import { assertHolds, assertLacks } from "./support/text.ts";

/** Opens the session that `continue` prepares. */
async function carryOn(session, { user, host }) {
  await session.quit();
  const launch = user.box.json(["continue", session.id, "--in", host.id, "--no-start", "--json"]);
  assert.deepEqual([launch.host, launch.command[0], launch.command.at(-1)], [
    host.id,
    host.id,
    launch.session_id,
  ]);
  return user.open(launch.session_id, { isNew: true });
}

Deno.test("Claude Code to Codex and back, with a compaction in each, keeps a pin, a finding and the files once", async () => {
  await using first = machine(claude);
  await using second = machine(codex, first.box);
  await first.install();
  await second.install();
  let session = await first.open();
  const files = ["cart.js"];
  await session.prompt(`pin: ${PIN}\nRework the checkout.`, [
    claude.steps.create(join(first.project, files[0])),
    {
      say: FINDING,
    },
  ]);
  await session.chat();
  await session.compact("manual");

  for (const [user, host] of [[second, codex], [first, claude]]) {
    await session.quit();
    const { transcript_path } = user.box.json(["handoff", "--session", session.id]);
    const before = readFileSync(transcript_path);
    session = await carryOn(session, { user, host });
    assertCarried((await session.prompt("Go on.")).request, files);
    files.push(`${host.id}.js`);
    await session.prompt("Add a file.", [host.steps.create(join(user.project, files.at(-1)))]);
    await session.chat();
    assertCarried((await session.compact("mid-turn")).request, files);
    assert.deepEqual(readFileSync(transcript_path), before);
  }

  assertHolds(first.box.out(["recall", "gateway", "--session", session.id]), FINDING);
  await session.prompt("unpin: legacy tables");
  await session.chat();
  assertLacks(section(briefIn((await session.compact("manual")).request), "Pinned"), PIN);
  await session.quit();
});

Deno.test("Codex: a continued thread has its brief once, also when it is resumed again", async () => {
  await using user = machine(codex);
  await user.install();
  const old = await user.open();
  await old.prompt(`pin: ${PIN}\nRework the checkout.`, [{ say: FINDING }]);
  await old.typeCompact();
  const session = await carryOn(old, { user, host: codex });
  assertCarried((await session.prompt("Go on.")).request, []);
  await session.resume();
  assertCarried((await session.prompt("Go on again.")).request, []);
});
