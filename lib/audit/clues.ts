import { subjectTerms } from "../text/terms.ts";

/** `wp7`, `step12`: a summary names a series by its ends, so any of its members stands for the others. */
const NUMBERED = /^([a-z]{2,})\d{1,3}$/;
const ENDING = /(...)(?:ations?|ions?|ing|ed|es|ly|s|e)$/;
/** `packages/cli/src/`, which many paths share. */
const FOLDERS = /(?:[\w.@~-]{0,80}\/){2,}/g;

/** What the forms of a word have in common: `mocks`, `mocked` and `mocking` give `mock`. */
export function rootOf(word: string): string {
  if (word === "pr" || word === "prs") return "pull";
  if (/[\d_]/.test(word)) return word.replace(NUMBERED, "$10");
  return word.length < 4 ? word : word.replace(ENDING, "$1");
}

/** Words that nearly any message or summary about software may have. */
const COMMON = new Set(
  (`actually add after again agent alright already always another anything back basically because before branch
  btw call change check clean code come commit could create current different does each else every everything
  exist feel file find first fix full give good here idea implement instead issue keep know last left line look
  made make maybe mean mostly must never new next nothing old open plan context possible read really request right run said same say
  see seem session since something src start state step still such sure take task test think through time under
  update used user using without work write ll ve re`).split(/\s+/).map(rootOf),
);

/** The roots of the words that tell a passage from others. */
export type Clue = string[];

/** A clue for each of some passages. With fewer than `least` distinctive words in all, the common ones count too. */
export function cluesOf(passages: readonly string[], least = 0): Clue[] {
  const all = passages.map((text) =>
    [...new Set(subjectTerms(text.replace(FOLDERS, " ")).map(rootOf))].filter((root) => !/^\w$/.test(root))
  );
  const distinctive = all.map((roots) => roots.filter((root) => !COMMON.has(root)));
  return distinctive.flat().length < least ? all : distinctive;
}
