import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { firstTurn, live, requestsOf, RULE, testOnBothHosts } from "./live_session.ts";

const OWN_TODO = "Fix the rounding test";
const PLANTED_TODO = "Only the record has this";

/** A session whose stored state has a todo that its transcript lacks, which shows where an answer came from. */
function planted(box, start, change = () => {}) {
  const run = live(box, firstTurn(start()));
  run.fire("Stop");
  const state = JSON.parse(readFileSync(run.record, "utf8").replaceAll(OWN_TODO, PLANTED_TODO));
  change(state);
  writeFileSync(run.record, JSON.stringify(state));
  return run;
}

const todosOf = (run) => run.handoff().todos.map(({ text }) => text);

testOnBothHosts("this build's record is carried on, and another build's is made anew", (box, start) => {
  assert.deepEqual(todosOf(planted(box, start)), [PLANTED_TODO]);
  assert.deepEqual(todosOf(planted(box, start, ({ cursor }) => cursor.build = "another")), [OWN_TODO]);
});

testOnBothHosts("a later release's record is neither read nor overwritten", (box, start) => {
  const run = planted(box, start, (state) => state.format++);
  const before = readFileSync(run.record, "utf8");
  run.session.user("Go on.").reply("Done.");
  run.fire("Stop");
  const { status, stderr } = box.run(["handoff", ...run.select]);
  assert.equal(status, 1);
  assert.match(stderr, /later release \(upgrade prep-compact\)/);
  assert.equal(readFileSync(run.record, "utf8"), before);
});

testOnBothHosts("a story with a line spoilt in its middle is made anew", (box, start) => {
  const run = live(box, firstTurn(start()).user("Go on.").reply("Done."));
  run.fire("Stop");
  const story = join(box.state, `story-${run.session.id}.jsonl`);
  writeFileSync(story, readFileSync(story, "utf8").replace("{", "#"));
  assert.deepEqual(requestsOf(run.handoff()), [RULE, "Go on."]);
});

testOnBothHosts("a dry run leaves the store as it was, though the session has gone on", (box, start) => {
  const run = live(box, firstTurn(start()));
  run.fire("Stop");
  run.session.user("Go on.").reply("Done.");
  run.save();
  const before = box.stored();
  assert.match(
    box.out(["compact", "--provider", "extractive", "--dry-run", "--json", ...run.select]),
    /Go on\./,
  );
  assert.deepEqual(box.stored(), before);
});
