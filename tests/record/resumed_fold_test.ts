import assert from "node:assert/strict";
import * as fc from "fast-check";
import { emptyHandoff } from "../../lib/record/empty_handoff.ts";
import { Recorder } from "../../lib/record/recorder.ts";

const SHOP = "/home/dev/shop";
const LINES = `npm test, npm test | tail; git stash, git stash, git stash && npm test, git stash pop,
  git stash pop && npm test, rm a.ts yarn.lock, git mv a.ts try/b.ts, rm -rf try, cat a.ts, sed -i s/a/b/ a.ts, yarn,
  git commit -qam Tax, git reset --hard, git restore a.ts`.split(/,\s+/);

const command = fc.record({
  kind: fc.constant("command"),
  directory: fc.constant(SHOP),
  command: fc.constantFrom(...LINES),
  exitCode: fc.constantFrom(0, 0, 0, 1),
  output: fc.constantFrom("", "3 passed", "1 failed", "sh: jest: command not found"),
});

function fold(commands, { stored }) {
  let recorder = new Recorder(emptyHandoff({ host: "claude", session_id: "s", transcript_path: "s.jsonl" }));
  const reread = () => JSON.parse(JSON.stringify([recorder.handoff, recorder.memo]));
  for (const [at, entry] of [{ kind: "place", cwd: SHOP }, ...commands].entries()) {
    recorder.apply(entry, at);
    if (stored) recorder = new Recorder(...reread());
  }
  return reread();
}

Deno.test("stashes and deletions fold the same when the state is stored after each command", () => {
  const property = fc.property(fc.array(command, { minLength: 4, maxLength: 14 }), (commands) => {
    assert.deepEqual(fold(commands, { stored: true }), fold(commands, { stored: false }));
  });
  return fc.assert(property, { seed: 20270104, numRuns: 1500 });
});
