import assert from "node:assert/strict";
import { readdirSync, watch } from "node:fs";
import { seeded } from "../../tools/sessions/random.ts";
import { CAN_TRACE, inShell } from "./conditions.ts";
import {
  assertHarmless,
  EVENTS,
  firstTurn,
  live,
  requestsOf,
  RULE,
  testOnBothHosts,
} from "./live_session.ts";

const KILLS_PER_HOST = 100;

/** Kills a hook a moment after its nth change to the state folder, and tells whether it was still running. */
async function killWhileWriting(box, { args, input }, nth) {
  const watcher = watch(box.state, () => --nth === 0 && child.kill("SIGKILL"));
  const { child, done } = box.start(args, { input });
  const { status } = await done;
  watcher.close();
  return status !== 0;
}

testOnBothHosts("hooks that are killed at random points in a write lose nothing", async (box, start) => {
  const run = live(box, firstTurn(start()));
  run.fire("Stop");
  const random = seeded("kills");
  const typed = [RULE];
  let kills = 0;
  while (kills < KILLS_PER_HOST) {
    assert.ok(typed.length < 10 * KILLS_PER_HOST, `only ${kills} kills hit a running hook`);
    typed.push(`Request ${typed.length}.`);
    run.session.user(typed.at(-1)).edit(`src/file_${typed.length % 20}.ts`).reply("Done.");
    if (await killWhileWriting(box, run.call("Stop"), random.between(1, 4))) kills++;
    const stored = requestsOf(run.stored());
    assert.deepEqual(stored, typed.slice(0, stored.length));
  }
  run.fire("Stop");
  assert.deepEqual(requestsOf(run.stored()), typed);
  run.assertNothingLost();
});

const WRITING_CALLS = ["write", "pwrite64", "ftruncate", "/^mkdir", "/^link", "/^rename", "/^unlink"];

/** Calls `round` once for each write of a hook, with a function that runs a hook and kills it at that write. */
async function atEachWrite(box, round) {
  let kills = 0;
  for (const calls of WRITING_CALLS) {
    for (let nth = 1, before = -1; kills > before; nth++) {
      before = kills;
      const script = `exec strace -o /dev/null -e 'inject=${calls}:signal=KILL:when=${nth}' "$@"`;
      await round(async (call) => {
        if ((await inShell(box, script, call)).status !== 0) kills++;
        return { status: 0, stdout: "" };
      });
    }
  }
  assert.ok(kills >= 2, `${kills} kills`);
}

testOnBothHosts("a hook that is killed at any one of its writes loses nothing", async (box, start) => {
  const run = live(box, firstTurn(start()));
  run.fire("Stop");
  await atEachWrite(box, async (runAndKill) => {
    const { bytes } = run.session;
    run.session.user(`Request ${bytes}.`).edit(`src/file_${bytes}.ts`).reply("Done.");
    await runAndKill(run.call("Stop"));
    run.assertNothingLost();
  });
}, { ignore: !CAN_TRACE });

testOnBothHosts("hooks that are killed in one compaction do not hold up the next", async (box, start) => {
  await atEachWrite(box, async (runAndKill) => {
    const run = live(box, firstTurn(start()));
    await run.compact(runAndKill);
    run.session.user("Round half up.").reply("Done.");
    const brief = await run.compact();
    assert.ok(brief.includes(RULE) && brief.includes("Round half up."), `the brief was: ${brief}`);
  });
}, { ignore: !CAN_TRACE });

testOnBothHosts("16 hooks at once on a growing session leave one exact record", async (box, start) => {
  const run = live(box, firstTurn(start()));
  const { host } = run.session;
  for (let round = 0; round < 4; round++) {
    await Promise.all(Array.from({ length: 16 }, async (_, index) => {
      run.session.user(`Request ${round}.${index}`).edit(`src/file_${index}.ts`).reply("Done.");
      const event = index % 2 ? "Stop" : EVENTS[host][index / 2 % EVENTS[host].length];
      const { args, input } = run.call(event);
      assertHarmless(await box.start(args, { input }).done, { host, event });
    }));
    run.assertNothingLost();
  }
  assert.equal(run.handoff().requests.length, 1 + 4 * 16);
  assert.equal(box.stored()["errors.log"], undefined);
  assert.deepEqual(readdirSync(box.state).filter((name) => /tmp|lock/.test(name)), []);
});

testOnBothHosts("16 prompts at once over the threshold warn once", async (box, start) => {
  const run = live(box, firstTurn(start()).usage(600_000));
  run.fire("Stop");
  const { args, input } = run.call("UserPromptSubmit");
  const results = await Promise.all(Array.from({ length: 16 }, () => box.start(args, { input }).done));
  assert.equal(results.filter(({ stdout }) => stdout.includes("systemMessage")).length, 1);
});
