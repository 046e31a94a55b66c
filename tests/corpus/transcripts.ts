import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import process from "node:process";
import * as claude from "./claude_oracle.ts";
import * as codex from "./codex_oracle.ts";

export const SHARED = process.env.PREP_COMPACT_SHARED;
const ORACLES = { claude, codex };

/** Registers a test that needs the real transcripts, which are not part of the project. */
export const corpusTest = (name, fn) => Deno.test({ name, ignore: !SHARED, fn });

const SHELL_CALL = /"name": ?"(?:Bash|exec_command|exec|shell|shell_command)"/;

const linesOf = (bytes) => bytes.toString("utf8").split(/(?<=\n)/);
const rowsOf = (lines) => lines.map((line) => JSON.parse(line));
const rolloutPath = (name) => `.codex/sessions/2027/01/04/rollout-2027-01-04T08-00-00-${name}.jsonl`;

/** The earlier file of a forked or rewound Codex session: the other rollout in its sample's folder. */
function baseOf(path, link) {
  const name = readdirSync(dirname(path)).find((name) => /^(base|parent)-rollout/.test(name));
  const bytes = readFileSync(join(dirname(path), name));
  return { id: link.thread_id, bytes, rows: rowsOf(linesOf(bytes.subarray(0, link.end_byte_offset))) };
}

/** One real transcript. `length` is a number of its lines; by default, all of them. */
function load(name) {
  const host = name.includes("/claude/") ? "claude" : "codex";
  const oracle = ORACLES[host];
  const lines = linesOf(readFileSync(join(SHARED, name)));
  const rows = rowsOf(lines);
  const link = rows[0].payload?.history_base;
  const base = link && baseOf(join(SHARED, name), link);

  return {
    host,
    rows,
    /** The lengths at which the next line is a compaction. */
    beforeCompactions: rows.flatMap((row, index) => oracle.isCompaction(row) ? [index] : []),
    /** The lengths at which an agent has just started or ended. */
    afterAgentChanges: oracle.factsOf(rows).agents.flatMap(({ start, end }) => end ? [start, end] : [start])
      .map((row) => rows.indexOf(row) + 1),
    /** What the handoff must say. An agent is its call's id on Claude Code and its name on Codex. */
    expected(length = rows.length) {
      const facts = oracle.factsOf([...base?.rows ?? [], ...rows.slice(0, length)]);
      return {
        typed: facts.typed.map(({ text }) => text.trim()).filter(Boolean),
        edited: [...new Set(facts.edited)].sort(),
        todos: facts.todos.filter(({ status }) => status === "pending" || status === "in_progress")
          .map(({ text, status }) => ({ text, status })),
        agents: facts.agents.filter(({ end }) => !end).map(({ key }) => key).sort(),
        tokens: facts.tokens,
        commands: lines.slice(0, length).filter((line) => SHELL_CALL.test(line)).join(""),
      };
    },
    /** Writes it where its host would, and returns the arguments that select it. */
    place(box, length = rows.length) {
      if (base) box.write(rolloutPath(base.id), base.bytes);
      const id = rows[0].payload?.id;
      const path = host === "claude"
        ? `.claude/projects/-project/${rows.find((row) => row.sessionId).sessionId}.jsonl`
        : rolloutPath(base?.id === id ? `${id}_${crypto.randomUUID()}` : id);
      return ["--transcript", box.write(path, lines.slice(0, length).join(""))];
    },
  };
}

function find(folder, accept) {
  if (!SHARED) return [];
  const names = readdirSync(join(SHARED, folder), { recursive: true }).filter((name) =>
    accept(basename(name))
  );
  return names.sort().map((name) => ({ name: join(folder, name), load: () => load(join(folder, name)) }));
}

/** The published sessions, each as `{ name, load }`. */
export const CORPUS = find("corpus", (name) => name.endsWith(".jsonl"));

/** The sessions captured from the current hosts. */
export const SAMPLES = find("hosts/samples", (name) => /(transcript|rollout)\.jsonl$/.test(name));
