import assert from "node:assert/strict";
import { renameSync, writeFileSync } from "node:fs";
import { claude } from "../../tools/sessions/claude.ts";
import { codex } from "../../tools/sessions/codex.ts";
import { firstTurn, live, requestsOf, RULE } from "../faults/live_session.ts";
import { sandbox } from "../support/sandbox.ts";

const fromBoundary = (text) => text.slice(text.lastIndexOf("\n", text.lastIndexOf("compact_boundary")) + 1);

Deno.test("a fork that starts at its parent's compaction has all before it, and nothing later", async () => {
  using box = sandbox();
  const parent = live(box, firstTurn(claude()).compact("Work went on."));
  const fork = claude();
  for (const line of fromBoundary(parent.session.text()).trim().split("\n")) fork.raw(line);
  fork.parent = parent.session.parent;
  parent.session.user("Only the parent hears this.").reply("Ok.");
  parent.save();
  const run = live(box, fork.user("Paint the shed.").reply("Painted."));
  assert.match(await run.compact(), /leave the ledger alone.*Paint the shed/s);
  assert.deepEqual(requestsOf(run.handoff()), [RULE, "Paint the shed."]);
});

Deno.test("a transcript that has lost its head does not replace the fuller record", () => {
  using box = sandbox();
  const run = live(
    box,
    firstTurn(claude()).compact("Work went on.").user("Paint the shed.").reply("Painted."),
  );
  run.fire("Stop");
  writeFileSync(run.path, fromBoundary(run.session.text()));
  run.session.user("Sweep up.").reply("Swept.");
  run.fire("Stop");
  assert.deepEqual(requestsOf(run.handoff()), [RULE, "Paint the shed.", "Sweep up."]);
});

Deno.test("a Codex base that comes back is read again", () => {
  using box = sandbox();
  const parent = live(box, firstTurn(codex()));
  const run = live(box, codex({ base: parent.session.here() }).user("Paint the shed.").reply("Painted."));
  renameSync(parent.path, `${box.root}/away`);
  run.fire("Stop");
  assert.match(box.out(["brief", ...run.select]), new RegExp(`${parent.session.id} is missing`));
  renameSync(`${box.root}/away`, parent.path);
  assert.deepEqual(requestsOf(run.handoff()), [RULE, "Paint the shed."]);
});
