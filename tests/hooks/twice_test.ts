import assert from "node:assert/strict";
import { utimesSync } from "node:fs";
import { join } from "node:path";
import { claude } from "../../tools/sessions/claude.ts";
import { contextOf, firstTurn, live, testOnBothHosts } from "../faults/live_session.ts";
import { ask, leftBy, provide } from "../gate/providers.ts";
import { sandbox } from "../support/sandbox.ts";

/** Fires an event by the hook of the settings and then by the plugin's, and says which of them answered. */
function answering(box, run, { event, extra }) {
  const env = { CLAUDE_PLUGIN_DATA: join(box.home, "plugins/prep-compact") };
  return [run.fire(event, { extra }), run.fire(event, { extra, env })];
}

testOnBothHosts("installed both ways, one hook acknowledges a pin and one restores", (box, start) => {
  const run = live(box, firstTurn(start()));
  const pins = answering(box, run, { event: "UserPromptSubmit", extra: { prompt: "pin: cents only" } });
  assert.deepEqual(pins.map((output) => output.includes("Pinned")), [true, false]);
  run.session.compact("Work went on.");
  const briefs = answering(box, run, { event: "SessionStart" }).map(contextOf);
  assert.deepEqual(briefs.map((brief) => brief.includes("Fix the rounding test")), [true, false]);
});

Deno.test("installed both ways, one hook steers", () => {
  using box = sandbox();
  const outputs = answering(box, live(box, firstTurn(claude())), { event: "PreCompact" });
  assert.deepEqual(outputs.map(Boolean), [true, false]);
});

/** A session whose provider has just left a compaction to the host, and a count of its rulings. */
async function handedOver(box) {
  const run = live(box, firstTurn(claude()));
  provide(box, "echo >> rulings");
  assert.deepEqual(await ask(box, run), {});
  return { run, rulings: () => leftBy(box, "rulings").length };
}

Deno.test("a provider rules once on a compaction that a second mod and PreCompact also hear of", async () => {
  using box = sandbox();
  const { run, rulings } = await handedOver(box);
  await ask(box, run);
  assert.notEqual(run.fire("PreCompact"), "");
  assert.equal(rulings(), 1);
});

Deno.test("a ruling on a compaction that never came does not stand for a later one", async () => {
  using box = sandbox();
  const { run, rulings } = await handedOver(box);
  const earlier = new Date(Date.now() - 60_000);
  utimesSync(join(box.state, `flags-${run.session.id}/compaction`), earlier, earlier);
  await ask(box, run);
  assert.equal(rulings(), 2);
});
