import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { appendFileSync, mkdirSync, renameSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { claude } from "../../tools/sessions/claude.ts";
import { codex } from "../../tools/sessions/codex.ts";
import { sandbox } from "../support/sandbox.ts";
import { EVENTS, firstTurn, live, requestsOf, RULE, testOnBothHosts } from "./live_session.ts";

testOnBothHosts("a half-written last line is read once it is whole", (box, start) => {
  const run = live(box, firstTurn(start()));
  const turn = Buffer.from(run.session.user("Überprüfe die Steuer.").flush());
  const insideCharacter = turn.lastIndexOf("Ü") + 1;
  appendFileSync(run.path, turn.subarray(0, insideCharacter));
  run.fire("Stop");
  assert.deepEqual(requestsOf(run.handoff()), [RULE]);

  appendFileSync(run.path, turn.subarray(insideCharacter));
  assert.deepEqual(requestsOf(run.handoff()), [RULE, "Überprüfe die Steuer."]);
  assert.equal(run.handoff().skipped_lines, 0);
});

testOnBothHosts("a last line that gets its newline later counts once", (box, start) => {
  const run = live(box, firstTurn(start()));
  appendFileSync(run.path, run.session.user("Round half up.").flush().trimEnd());
  run.fire("Stop");
  assert.deepEqual(requestsOf(run.handoff()), [RULE, "Round half up."]);

  appendFileSync(run.path, "\n");
  run.session.reply("Done.");
  assert.deepEqual(requestsOf(run.handoff()), [RULE, "Round half up."]);
  run.assertNothingLost();
});

testOnBothHosts("a transcript that was cut short is read again", (box, start) => {
  const run = live(box, firstTurn(start()));
  const { bytes } = run.session;
  run.session.user("Drop the table.").edit("src/drop.ts").reply("Dropped.");
  run.fire("Stop");
  truncateSync(run.path, bytes);
  assert.deepEqual(requestsOf(run.handoff()), [RULE]);
  run.assertNothingLost();
});

const REPLACEMENTS = {
  "by a longer one": { text: "Remove the discount.", more: 5, write: writeFileSync },
  "in place by one of the same length": { text: RULE.replace("tax", "VAT"), more: 0, write: writeFileSync },
  "by a new file of the same length": {
    text: RULE.replace("tax", "VAT"),
    more: 0,
    write(path, data) {
      writeFileSync(`${path}.new`, data);
      renameSync(`${path}.new`, path);
    },
  },
};

for (const [name, { text, more, write }] of Object.entries(REPLACEMENTS)) {
  testOnBothHosts(`a transcript that was replaced ${name} is read again`, (box, start) => {
    const run = live(box, firstTurn(start()));
    run.fire("Stop");
    const other = firstTurn(start({ id: run.session.id }));
    for (let step = 0; step < more; step++) other.edit(`src/file_${step}.ts`);
    write(run.path, other.text().replaceAll(RULE, text));
    assert.deepEqual(requestsOf(run.handoff()), [text]);
    run.assertNothingLost();
  });
}

testOnBothHosts("a transcript that was moved is found by commands and followed by hooks", (box, start) => {
  const run = live(box, firstTurn(start()));
  run.fire("Stop");
  const move = (folder) => {
    const path = join(dirname(dirname(run.path)), folder, basename(run.path));
    mkdirSync(dirname(path));
    renameSync(run.path, path);
    run.path = path;
    run.session.user(`Work in ${folder}.`).reply("Done.");
  };
  move("05");
  assert.equal(run.handoff().transcript_path, run.path);
  move("06");
  run.fire("Stop");
  assert.equal(run.stored().transcript_path, run.path);
  assert.deepEqual(requestsOf(run.stored()), [RULE, "Work in 05.", "Work in 06."]);
});

testOnBothHosts("a deleted transcript harms no hook, and commands name the session", (box, start) => {
  const run = live(box, firstTurn(start()));
  run.fire("Stop");
  rmSync(run.path);
  for (const event of EVENTS[run.session.host]) run.fire(event);
  assert.deepEqual(requestsOf(run.stored()), [RULE]);
  const { status, stdout, stderr } = box.run(["recall", "ledger", ...run.select]);
  assert.equal(status, 0);
  assert.ok(stdout.includes(RULE), stdout);
  assert.ok(stderr.includes(run.session.id), stderr);
});

Deno.test("rows that a resumed Claude Code session replays count once", () => {
  using box = sandbox();
  const run = live(
    box,
    firstTurn(claude()).agent("Scan").compact("Work went on.").user("Go on.").reply("Done."),
  );
  const before = run.handoff();
  appendFileSync(run.path, run.session.text());
  assert.deepEqual(run.handoff(), before);
  assert.deepEqual(requestsOf(before), [RULE, "Go on."]);
  run.assertNothingLost();
});

Deno.test("a Codex fork counts its parent's history once, and nothing that the parent did later", () => {
  using box = sandbox();
  const parent = firstTurn(codex()).compact("Work went on.");
  const fork = codex({ base: parent.here() }).user("Try the other way.").reply("Tried.");
  live(box, parent.user("Only in the parent.").reply("Done.")).fire("Stop");
  const run = live(box, fork);
  run.fire("Stop");
  fork.compact("More work went on.");
  const handoff = run.handoff();
  assert.deepEqual(requestsOf(handoff), [RULE, "Try the other way."]);
  assert.equal(handoff.compactions.length, 2);
  run.assertNothingLost();
});
