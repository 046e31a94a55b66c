import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { codex } from "../../tools/sessions/codex.ts";
import { contextOf, firstTurn, live, requestsOf, RULE } from "../faults/live_session.ts";
import { sandbox } from "../support/sandbox.ts";

Deno.test("a hook that runs out of time keeps its place, and the next one goes on from there", () => {
  using box = sandbox();
  const run = live(box, firstTurn(codex({ streamed: true })));
  const offsetAfterStop = () => {
    run.fire("Stop");
    return run.stored().cursor.offset;
  };

  // Broken lines are the slowest to read. They are added until this machine cannot finish in one go.
  let [broken, offset] = [0, 0];
  do {
    assert.ok(broken < 50e6, "the hook never stops early");
    run.session.raw("x\n".repeat(1e6));
    broken += 1e6;
    rmSync(box.state, { recursive: true, force: true });
    offset = offsetAfterStop();
  } while (offset === run.session.bytes);

  run.session.user("Paint the shed.").compact("Work went on.");
  const brief = contextOf(run.fire("SessionStart"));
  assert.ok(brief.includes(RULE) && brief.includes("Paint the shed."), brief);

  while (offset < run.session.bytes) {
    const next = offsetAfterStop();
    assert.ok(next > offset);
    offset = next;
  }
  assert.deepEqual([requestsOf(run.stored()), run.stored().skipped_lines], [
    [RULE, "Paint the shed."],
    broken,
  ]);
});
