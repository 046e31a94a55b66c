import assert from "node:assert/strict";
import { basename } from "node:path";
import { sandbox } from "../support/sandbox.ts";
import { CORPUS, corpusTest, SAMPLES } from "./transcripts.ts";

const LONGEST_UNCLIPPED = 6000;

/** A long request may lose its middle, so only its ends are compared. */
const comparable = (text, typed = text) =>
  typed.length > LONGEST_UNCLIPPED ? `${text.slice(0, 200)}…${text.slice(-200)}` : text;

/** The oracles know the edit tools only. Any other changed file must at least be named by a shell command. */
function assertFacts(handoff, { commands, ...expected }, where) {
  const actual = {
    typed: handoff.requests.map(({ text }, index) => comparable(text.trim(), expected.typed[index])),
    edited: handoff.files.filter(({ action }) => action !== "read").map(({ path }) => path)
      .filter((path) => expected.edited.includes(path) || !commands.includes(basename(path))).sort(),
    todos: handoff.todos.map(({ text, status }) => ({ text, status })),
    agents: handoff.agents.map((agent) => handoff.host === "claude" ? agent.call_id : agent.id).sort(),
    tokens: handoff.tokens,
  };
  const typed = expected.typed.map((text) => comparable(text));
  assert.deepEqual({ where, ...actual }, { where, ...expected, typed });
}

for (const { name, load } of [...CORPUS, ...SAMPLES]) {
  corpusTest(
    `the handoff of ${name} is exact at the end, before compactions and as agents come and go`,
    () => {
      const transcript = load();
      const { host, rows, beforeCompactions, afterAgentChanges } = transcript;
      for (const length of new Set([rows.length, ...beforeCompactions, ...afterAgentChanges])) {
        using box = sandbox();
        const handoff = box.json(["handoff", ...transcript.place(box, length)]);
        assert.equal(handoff.host, host);
        assert.equal(handoff.skipped_lines, 0);
        assertFacts(handoff, transcript.expected(length), `after ${length} lines`);
      }
    },
  );
}
