import assert from "node:assert/strict";
import { existsSync, rmSync, statSync } from "node:fs";
import { CAN_MOUNT, inShell, withMounts } from "./conditions.ts";
import { assertHarmless, firstTurn, live, requestsOf, RULE, testOnBothHosts } from "./live_session.ts";

const LATER = `Round half up. ${"Whole cents only. ".repeat(100)}`.trim();

const READ_ONLY = 'mount --bind "$STATE" "$STATE"; mount -o remount,ro,bind "$STATE"; exec "$@"';

// What the binary leaves on the full disk is copied back, since the mount ends with the script.
const FULL = `
  mkdir disk
  mount -t tmpfs -o size=256k none disk
  cp -a "$STATE/." disk
  cat /dev/zero > disk/filler 2> /dev/null || true
  mount --bind disk "$STATE"
  status=0
  "$@" || status=$?
  umount "$STATE"
  rm -r "$STATE" disk/filler
  cp -a disk "$STATE"
  umount disk
  rmdir disk
  exit $status`;

// With the signal ignored, a write stops partway and the next one fails, as on a disk that fills up.
const FILLING = `trap '' XFSZ; ulimit -f 1; exec "$@"`;

const DISKS = [
  { name: "a read-only state folder", run: withMounts, script: READ_ONLY, ignore: !CAN_MOUNT },
  { name: "a full disk", run: withMounts, script: FULL, ignore: !CAN_MOUNT },
  { name: "a disk that fills up in the middle of a write", run: inShell, script: FILLING },
];

for (const { name, run: runScript, script, ignore } of DISKS) {
  testOnBothHosts(
    `with ${name}, the draft and the brief are current and nothing is lost`,
    async (box, start) => {
      const run = live(box, firstTurn(start()));
      const onDisk = (call) => runScript(box, script, call);
      run.fire("Stop");
      run.session.user(LATER).edit("src/rounding.ts").usage(600_000).reply("Done.");

      for (const event of ["Stop", "UserPromptSubmit"]) {
        assertHarmless(await onDisk(run.call(event)), { host: run.session.host, event });
      }
      assert.deepEqual(requestsOf(run.stored()), [RULE]);
      const draft = await onDisk({ args: run.select });
      assert.equal(draft.status, 0, draft.stderr);
      assert.match(draft.stdout, /rounding\.ts/);
      const brief = await run.compact(onDisk);
      assert.ok(brief.includes(RULE) && brief.includes(LATER.slice(0, 100)), `the brief was: ${brief}`);

      run.fire("Stop");
      assert.deepEqual(requestsOf(run.stored()), [RULE, LATER]);
      run.assertNothingLost();
    },
    { ignore },
  );
}

testOnBothHosts("with a file in the state folder's place, the brief still comes", async (box, start) => {
  box.write(".local/state/prep-compact", "mine");
  const run = live(box, firstTurn(start()));
  run.fire("Stop");
  run.fire("UserPromptSubmit");
  assert.deepEqual(requestsOf(run.handoff()), [RULE]);
  assert.ok((await run.compact()).includes(RULE));
  assert.equal(box.read(".local/state/prep-compact"), "mine");
});

testOnBothHosts("a state folder that goes missing is made again, for the user alone", (box, start) => {
  const run = live(box, firstTurn(start()));
  run.fire("Stop");
  rmSync(box.state, { recursive: true });
  run.session.user(LATER).reply("Done.");
  run.fire("Stop");
  assert.deepEqual(requestsOf(run.stored()), [RULE, LATER]);
  assert.equal(statSync(box.state).mode & 0o777, 0o700);
  for (const name of Object.keys(box.stored())) {
    assert.equal(statSync(`${box.state}/${name}`).mode & 0o777, 0o600, name);
  }
  assert.ok(!existsSync(`${box.state}/errors.log`));
});
