import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { inShell } from "./conditions.ts";
import {
  assertHarmless,
  EVENTS,
  firstTurn,
  live,
  requestsOf,
  RULE,
  testOnBothHosts,
} from "./live_session.ts";

/** Runs a hook whose input stays open. One that would wait for ever is killed, and so has no status. */
async function withOpenInput(box, { args, input }) {
  const { child, done } = box.start(args);
  child.stdin.write(input);
  const guard = setTimeout(() => child.kill("SIGKILL"), 20_000);
  const result = await done;
  clearTimeout(guard);
  child.stdin.destroy();
  return result;
}

testOnBothHosts("a hook whose input never closes does its work and ends", async (box, start) => {
  const run = live(box, firstTurn(start()));
  const { args, input } = run.call("Stop");
  const inputs = [input, input.slice(0, 40), ""];
  for (const result of await Promise.all(inputs.map((input) => withOpenInput(box, { args, input })))) {
    assertHarmless(result, { host: run.session.host, event: "Stop" });
  }
  assert.deepEqual(requestsOf(run.stored()), [RULE]);
});

// The FIFO's only reader is closed before the binary starts, so its first write fails.
const NO_READER = 'rm -f pipe; mkfifo pipe; exec 3<> pipe 4> pipe 3<&-; exec "$@" >&4';

testOnBothHosts("a closed output pipe ends hooks and commands quietly", async (box, start) => {
  const run = live(box, firstTurn(start()).usage(600_000));
  for (const event of EVENTS[run.session.host]) {
    if (event === "PostCompact") run.session.compact("Work went on.");
    const { status, stderr } = await inShell(box, NO_READER, run.call(event));
    assert.deepEqual({ event, status, stderr }, { event, status: 0, stderr: "" });
  }
  for (const command of ["handoff", "brief", "status"]) {
    const { stderr } = await inShell(box, NO_READER, { args: [command, ...run.select] });
    assert.equal(stderr, "", command);
  }
  run.assertNothingLost();
});

testOnBothHosts("a hook exits 0 and prints nothing for input that is no payload", (box, start) => {
  const { host } = start();
  const inputs = [
    "",
    "not json",
    "null",
    "[]",
    "7",
    "{}",
    '{"hook_event_name":"NewEvent"}',
    "[".repeat(100_000),
  ];
  for (const input of inputs) {
    const { status, stdout } = box.run(["hook", host], { input });
    assert.deepEqual({ status, stdout }, { status: 0, stdout: "" }, input.slice(0, 40));
  }
});

testOnBothHosts("a hook is harmless whatever its payload's fields hold", (box, start) => {
  const run = live(box, firstTurn(start()));
  mkdirSync(join(box.home, "folder"));
  const extras = [
    { transcript_path: null },
    { transcript_path: join(box.home, "folder") },
    { transcript_path: box.write("notes.txt", "no transcript\n") },
    { session_id: 7, prompt: {}, trigger: [], source: null, cwd: false },
  ];
  for (const extra of extras) {
    for (const event of EVENTS[run.session.host]) run.fire(event, { extra });
  }
  run.assertNothingLost();
});

testOnBothHosts("a hook with wrong arguments exits 0", (box, start) => {
  const { args, input } = live(box, firstTurn(start())).call("Stop");
  for (const wrong of [["hook"], ["hook", "other"], [...args, "--new-flag"], [...args, "--part", "x"]]) {
    assertHarmless(box.run(wrong, { input }), { event: "Stop" });
  }
});

testOnBothHosts("a hook's error is logged, and doctor shows it", (box, start) => {
  const run = live(box, firstTurn(start()));
  mkdirSync(join(box.home, "folder"));
  run.fire("Stop", { extra: { transcript_path: join(box.home, "folder") } });
  const cause = /EISDIR|folder|directory/;
  assert.match(box.stored()["errors.log"], cause);
  assert.match(box.run(["doctor"]).stdout.split("\n").filter((line) => /Stop/.test(line)).join("\n"), cause);
});
