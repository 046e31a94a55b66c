import { sentencesIn } from "../brief/asks.ts";
import { openingOf } from "../brief/presence.ts";
import { liveTodos, shortPath } from "../brief/view.ts";
import type { Line, State } from "../model/handoff.ts";
import { isScratch, nameOf } from "../text/paths.ts";
import { subjectTerms } from "../text/terms.ts";
import { isWorthKeeping } from "./is_worth_keeping.ts";

/** What an audit counts. */
export const CATEGORIES = ["files", "requests", "pins", "todos", "agents", "checks", "effects"] as const;

/** One of the things that an audit counts. */
export type Category = typeof CATEGORIES[number];

/** Something that a user would mind losing. It is present if one of its signs is, or if one of its gists is retold. */
export interface Fact {
  category: Category;
  name: string;
  signs: string[];
  gists?(): string[];
}

/** What parts the subject, the arguments and the answer of an effect: `"`, ` (to: `, `, title: `, `), which answered: ` */
const EFFECT_PARTS = /"|[(,] ?\w+: |\)?, which answered: /;
const MOST_SENTENCES = 10;

/** A hash, or the number of a pull request, an issue or a message, names an effect by itself. */
function effectFact(text: string): Fact {
  const numbers = text.replace(/"[^"]*"/g, "").match(/\b(?:[\da-f]{7,}|\d+)\b/g) ?? [];
  const parts = (): string[] => text.split(EFFECT_PARTS).filter((part) => subjectTerms(part).length > 1);
  return { category: "effects", name: text, signs: [text, ...numbers], gists: () => [text, ...parts()] };
}

/** The requests and the effects among some lines of a story. */
export function storyFacts(lines: readonly Line[]): Fact[] {
  return lines.flatMap((line): Fact[] => {
    if (line.who === "done") return [effectFact(line.text)];
    const name = line.who === "user" && isWorthKeeping(line) && openingOf(line);
    if (!name) return [];
    const sentences = (): string[] =>
      sentencesIn({ ...line, text: line.text.slice(0, 4000) }).slice(0, MOST_SENTENCES)
        .filter((sentence) => subjectTerms(sentence).length > 4);
    return [{ category: "requests", name, signs: [name], gists: () => [name, ...sentences()] }];
  });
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
  });
  return [
    ...files.filter(({ path, action }) => action !== "read" && action !== "deleted" && !isScratch(path, cwd))
      .sort((a, b) => b.step - a.step)
      .map(({ path }): Fact => ({ category: "files", name: shortPath(path, cwd), signs: [nameOf(path)] })),
    ...pins.map(({ text }) => worded("pins", text)),
    ...(hasTodos ? todos : []).map(({ text }) => worded("todos", text)),
    ...agents.map(({ id, call_id, description }) => ({
      ...worded("agents", description || call_id),
      signs: [id ?? call_id, description],
    })),
    ...checks.filter(({ status, step }) => status === "failed" && step >= outdated)
      .map(({ core, evidence = "" }) => ({
        ...worded("checks", core),
        gists: () => [core, evidence, `${/lint|build/.exec(core)?.[0] ?? "test"} fails`],
      })),
  ];
}
