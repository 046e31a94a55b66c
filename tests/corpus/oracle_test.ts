// The expected counts are those of the corpus's own description, SHAPES.md, made apart from the oracles.
import assert from "node:assert/strict";
import * as claude from "./claude_oracle.ts";
import * as codex from "./codex_oracle.ts";
import { CORPUS, corpusTest, SAMPLES } from "./transcripts.ts";

const filesOf = (host) =>
  CORPUS.filter(({ name }) => name.includes(`/${host}/`)).map(({ load }) => load().rows);
const tally = (list, key) =>
  Object.fromEntries(Object.entries(Object.groupBy(list, key)).map(([name, group]) => [name, group.length]));

corpusTest("every transcript of the corpus and the samples is found", () => {
  assert.deepEqual([CORPUS.length, SAMPLES.length], [21, 28]);
});

corpusTest("the Claude Code oracle agrees with the corpus's description", () => {
  const files = filesOf("claude").map((rows) => rows.filter((row) => !row.isSidechain));
  const { answer, ...typed } = tally(files.flatMap(claude.typedIn), ({ kind }) => kind);
  // The description counts two messages that only the queue holds. There is a third, on line 79 of
  // manual-compaction.jsonl.
  assert.deepEqual(typed, {
    prompt: 116,
    note: 6,
    attachment: 1,
    queued: 3,
    denial: 6,
    command: 9,
    shell: 3,
  });
  assert.ok(answer >= 5, "five calls hold at least one answer each");
  assert.equal(
    files.flatMap(claude.typedIn).length - files.flatMap((rows) => claude.factsOf(rows).typed).length,
    3,
  );
  assert.deepEqual(tally(files.flatMap(claude.editsIn), ({ failed }) => failed), { false: 163, true: 15 });
  assert.deepEqual(
    tally(
      files.flatMap(claude.agentsIn),
      ({ background, end }) => !end ? "running" : background ? "later" : "at_once",
    ),
    { later: 25, at_once: 13 },
  );
  assert.equal(files.flat().filter(claude.isCompaction).length, 8);
});

corpusTest("the Codex oracle agrees with the corpus's description", () => {
  const files = filesOf("codex");
  assert.equal(files.flatMap(codex.typedIn).length, 37);
  assert.deepEqual(tally(files.flatMap(codex.patchesIn), ({ source }) => source), {
    output: 117,
    event: 127,
  });
  assert.equal(files.flatMap(codex.plansIn).length, 11);
  assert.deepEqual(tally(files.flatMap(codex.agentsIn), ({ end }) => end ? "ended" : "running"), {
    ended: 15,
  });
  assert.equal(files.flat().filter(codex.isCompaction).length, 4);
});
