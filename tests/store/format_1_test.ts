import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { rmSync } from "node:fs";
import { live, requestsOf, testOnBothHosts } from "../faults/live_session.ts";
import { firstWork } from "./first_work.ts";
import stored from "./format_1.json" with { type: "json" };

const REQUESTS = ["pin: cents only\nAdd tax to the total.", "Add a gift wrap option."];

function storedByFirstRelease(box, start) {
  const run = live(
    box,
    firstWork(start).compact("Work went on.").user(REQUESTS[1]).usage(30_000).reply("It is added."),
  );
  for (const [name, text] of Object.entries(stored[run.session.host])) {
    const data = name.endsWith(".bin") ? Buffer.from(text, "base64") : text.replaceAll("@HOME@", box.home);
    box.write(`.local/state/prep-compact/${name}`, data);
  }
  return run;
}

function assertWhole(box, run) {
  const handoff = box.json(["handoff", ...run.select]);
  assert.deepEqual(requestsOf(handoff), REQUESTS);
  assert.deepEqual([handoff.pins, handoff.compactions.length], [[{ text: "cents only" }], 1]);
  assert.match(
    box.out(["brief", ...run.select]),
    /cents only.*rounding test.*npm test`: failed.*tax\.ts.*gift wrap/s,
  );
  assert.equal(box.json(["receipts", "--json", ...run.select]).receipts.length, 1);
}

testOnBothHosts(
  "a record and a receipt of format 1 open, and gain the story from their transcript",
  (box, start) => {
    const run = storedByFirstRelease(box, start);
    assertWhole(box, run);
    run.assertNothingLost();
  },
);

testOnBothHosts(
  "a record and a receipt of format 1 open with their transcript gone, again and again",
  (box, start) => {
    const run = storedByFirstRelease(box, start);
    rmSync(run.path);
    assertWhole(box, run);
    run.fire("Stop");
    assertWhole(box, run);
  },
);
