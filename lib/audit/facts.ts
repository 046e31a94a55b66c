import { sentencesIn } from "../brief/asks.ts";
import { openingOf } from "../brief/presence.ts";
import { liveTodos, shortPath } from "../brief/view.ts";
import type { Line, Request, State } from "../model/handoff.ts";
import { head, tail } from "../text/clip.ts";
import { isScratch, nameOf } from "../text/paths.ts";
import { subjectTerms } from "../text/terms.ts";
import { type Clue, cluesOf } from "./clues.ts";
import { worthySentences } from "./worthy_sentences.ts";

/** What an audit counts. */
export const CATEGORIES = ["files", "requests", "pins", "todos", "agents", "checks", "effects"] as const;

/** One of the things that an audit counts. */
export type Category = typeof CATEGORIES[number];

/** Something that a user would mind losing. It is present if one of its signs is, or if one of its gists is retold. */
export interface Fact {
  category: Category;
  name: string;
  signs: string[];
  /** What must stand before a sign on its line: the folder of a file whose name others have too. */
  beside?: string;
  gists?(): string[];
  /** The words of each of its passages. While some of them are left, it is not called gone. */
  clues(): Clue[];
}

/** What parts the subject, the arguments and the answer of an effect: `"`, ` (to: `, `, title: `, `), which answered: ` */
const EFFECT_PARTS = /"|[(,] ?\w+: |\)?, which answered: /;
const MOST_SENTENCES = 10;
/** Of a long request, so many characters are read at each end. */
const END = 1500;
/** "Always run the tests first" has no rare word, and is told by its common ones. */
const LEAST_CLUES = 2;

/** A hash or a long number names an effect by itself. A short number may be a list's, so it needs its noun. */
function effectFact(text: string): Fact {
  const unquoted = text.replace(/"[^"]*"/g, "");
  const [, noun, number] = /\b(pull request|issue) (\d+)/.exec(unquoted) ?? [];
  const numbers = [
    ...unquoted.match(/\b(?:[\da-f]{7,}|\d{3,})\b/g) ?? [],
    ...number ? [`${noun} `, "#", "PR ", "pull/"].map((lead) => lead + number) : [],
  ];
  const parts = (): string[] => text.split(EFFECT_PARTS).filter((part) => subjectTerms(part).length > 1);
  return {
    category: "effects",
    name: text,
    signs: [text, ...numbers],
    gists: () => [text, ...parts()],
    clues: () => cluesOf([text.replaceAll("__", " ")]),
  };
}

function requestFacts(request: Request): Fact[] {
  const { text, via } = request;
  if (via === "shell" || via === "setting") return [];
  const ends = text.length > 2 * END ? `${head(text, END)}\n${tail(text, END)}` : text;
  const excerpt = { ...request, text: ends };
  const sentences = sentencesIn(excerpt).map((sentence) => sentence || "…");
  const worthy = worthySentences(sentences);
  if (worthy.length === 0) return [];
  const opening = openingOf(excerpt);
  return [{
    category: "requests",
    name: (worthy.length < sentences.length ? "… " : "") + worthy.join(" "),
    signs: [opening],
    gists: () => [
      opening,
      ...worthy.slice(0, MOST_SENTENCES).filter((sentence) => subjectTerms(sentence).length > 4),
    ],
    clues: () => cluesOf(worthy, LEAST_CLUES),
  }];
}

/** A summary may name a file by its module or its class: `rate-limit`, `RateLimit`. */
function fileFact(path: string, { isAmbiguous }: { isAmbiguous: boolean }): Fact {
  const name = nameOf(path);
  const module = name.replace(/(?<=.)\.\w+$/, "");
  const clues = (): Clue[] => cluesOf([module, module.replace(/[-_.]/g, "")]);
  const beside = isAmbiguous ? path.split(/[\\/]/).at(-2) : undefined;
  return { category: "files", name: path, signs: [name], beside, clues };
}

/** The requests and the effects among some lines of a story. */
export function storyFacts(lines: readonly Line[]): Fact[] {
  return lines.flatMap((line) =>
    line.who === "done" ? [effectFact(line.text)] : line.who === "user" ? requestFacts(line) : []
  );
}

/** What held at some moment. A check counts only while it fails: any other result is old, or is had again in one run. */
export function stateFacts(state: State): Fact[] {
  const { cwd, files, pins, todos, agents, checks, changed_step } = state;
  const hasTodos = todos.some(({ status }) => status === "pending") ||
    liveTodos({ ...state, story: [] }).length > 0;
  // After a change, any check that passes may be the failed one in other words.
  const passes = checks.filter(({ status }) => status === "passed" || status === "stale").map(({ step }) =>
    step
  );
  const outdated = Math.min(changed_step, Math.max(0, ...passes));
  const worded = (category: Category, name: string): Fact => ({
    category,
    name,
    signs: [name],
    gists: () => [name],
    clues: () => cluesOf([name], category === "pins" ? LEAST_CLUES : 1),
  });
  const changed = files
    .filter(({ path, action }) => action !== "read" && action !== "deleted" && !isScratch(path, cwd))
    .sort((a, b) => b.step - a.step).map(({ path }) => shortPath(path, cwd));
  const namesakes = Map.groupBy(changed, nameOf);
  return [
    ...changed.map((path) => fileFact(path, { isAmbiguous: namesakes.get(nameOf(path))!.length > 1 })),
    ...pins.map(({ text }) => worded("pins", text)),
    ...(hasTodos ? todos : []).map(({ text }) => worded("todos", text)),
    ...agents.map(({ id, call_id, description }) => ({
      ...worded("agents", description || call_id),
      signs: [id ?? call_id, description],
    })),
    ...checks.filter(({ status, step }) => status === "failed" && step >= outdated)
      .map(({ core, evidence = "" }) => ({
        ...worded("checks", core),
        gists: () => [core, evidence],
      })),
  ];
}
