import assert from "node:assert/strict";
import { claude } from "../../tools/sessions/claude.ts";
import { codex } from "../../tools/sessions/codex.ts";
import { Filler } from "../../tools/sessions/filler.ts";
import { seeded } from "../../tools/sessions/random.ts";
import { contextOf, EVENTS, firstTurn, live, RULE, testOnBothHosts } from "../faults/live_session.ts";
import { sandbox } from "../support/sandbox.ts";

Deno.test("steering names the five slots, quotes nothing, and yields to the user's instructions", () => {
  using box = sandbox();
  const run = live(box, firstTurn(claude()));
  const steering = run.fire("PreCompact");
  assert.deepEqual(steering.match(/^\w+(?=: )/gm), ["goal", "next", "files", "decisions", "state"]);
  assert.doesNotMatch(steering, /tax|user's own instructions/i);
  const extra = { trigger: "manual", custom_instructions: "Keep it short." };
  assert.match(run.fire("PreCompact", { extra }), /^The user's own instructions .* win/);
});

Deno.test("Codex, which cannot be steered, gets no steering", () => {
  using box = sandbox();
  assert.equal(live(box, firstTurn(codex())).fire("PreCompact"), "");
});

Deno.test("steering and restoring are turned off one without the other", () => {
  for (const steer of [true, false]) {
    using box = sandbox();
    box.configure({ steer, restore: !steer });
    const run = live(box, firstTurn(claude()));
    assert.deepEqual([run.fire("PreCompact") !== "", run.fire("SessionStart") !== ""], [steer, !steer]);
  }
});

Deno.test("three hooks deliver the parts that `brief` prints, from one snapshot, with one notice", () => {
  using box = sandbox();
  const filler = new Filler(seeded("parts"));
  const run = live(box, claude());
  for (let turn = 0; turn < 100; turn++) run.session.user(filler.prose(400)).reply("Done.");
  run.fire("PreCompact");
  const { parts } = box.json(["brief", "--json", ...run.select]);
  const outputs = ["3", "1", "2"].map((part) => {
    const output = box.hook("claude", run.session.payload("SessionStart", run.path), {
      args: ["--part", part],
    });
    run.session.user("pin: written between two hooks").saveIn(box.home);
    return output;
  });
  assert.deepEqual(outputs.map(contextOf), [parts[2], parts[0], parts[1]]);
  assert.deepEqual(outputs.map((output) => "systemMessage" in JSON.parse(output)), [false, true, false]);
});

testOnBothHosts("a session that starts for any other reason gets no brief", (box, start) => {
  const run = live(box, firstTurn(start()));
  for (const source of ["startup", "resume", "clear"]) {
    assert.equal(run.fire("SessionStart", { extra: { source } }), "");
  }
});

Deno.test("Codex gets one brief for each compaction, however often and however late it asks", () => {
  using box = sandbox();
  const run = live(box, firstTurn(codex()));
  for (const first of ["compact", "resume"]) {
    run.session.compact("Work went on.");
    const brief = contextOf(run.fire("SessionStart", { extra: { source: first } }));
    assert.ok(brief.includes("Fix the rounding test"));
    run.session.hookContext(brief);
    for (const source of ["compact", "resume"]) {
      assert.equal(run.fire("SessionStart", { extra: { source } }), "");
    }
  }
});

testOnBothHosts(
  "a subagent's hooks get nothing of the parent's but the pins that are in force",
  (box, start) => {
    const run = live(box, firstTurn(start()).compact("Work went on.").usage(300_000));
    for (const event of EVENTS[run.session.host]) {
      assert.equal(run.fire(event, { extra: { agent_id: "a1" } }), "");
    }
    assert.ok(run.fire("SessionStart").includes(RULE));

    run.session.user("pin: cents only\npin: no lodash").reply("Ok.").user("unpin: lodash\nDelegate it.");
    const given = contextOf(run.fire("SubagentStart", { extra: { agent_id: "a1" } }));
    assert.deepEqual(given.match(/^- .*/gm), ["- cents only"]);
    assert.doesNotMatch(given, /ledger|tax|Delegate/);
  },
);
