import type { Query, Term } from "./query.ts";

/** The stretch of a text from the first to the last of some matches that stand together. */
export interface MatchedPassage {
  start: number;
  end: number;
  /** How often each stem stands in it. */
  counts: number[];
  /** Whether it has a query of several words just as it was typed. */
  exact: boolean;
}

/** A text, with its lower case. */
export interface Searched {
  text: string;
  lower: string;
}

const LONGEST_PASSAGE = 500;
/** What `lock` in `deadlock` counts for: it may as well be `port` in `import`. */
const INSIDE_WORD = 0.3;
/** What `auth` in `authenticate` counts for: it may as well be `log` in `logic`. */
const START_OF_WORD = 0.5;
/** What `retry` counts for when `retries` was typed. */
const OTHER_FORM = 0.9;
/** What may follow a stem in a form of its word: `fix`-`es`, `run`-`ning`, `retr`-`ied`, `valid`-`ated`. */
const ENDING = /^(?:e?s?|e?ly|y|ie[sd]|[^aeiou]?(?:ed|ings?)|(?:at)?ions?|at(?:e[sd]?|ing))$/;
const LONGEST_ENDING = 6;
/** So long a stem tells its word from others: `deploy` in `deployment`, but not `redi` in `redirect`. */
const TELLING_STEM = 5;
/** BM25's k1. */
const SATURATION = 0.9;

/** How much more a passage is worth if it is exact. */
export const EXACT = 1.5;

const isSmall = (code: number): boolean => code >= 97 && code <= 122;
const isLetter = (code: number): boolean => isSmall(code | 32);
const isDigit = (code: number): boolean => code >= 48 && code <= 57;

/** Whether a word runs on across a position. None does in `snake_case`, in `camelCase` or after JSON's `\n`. */
function joins(text: string, at: number): boolean {
  const before = text.charCodeAt(at - 1);
  const after = text.charCodeAt(at);
  if (isDigit(before)) return isDigit(after);
  return isLetter(before) && isLetter(after) && (isSmall(after) || !isSmall(before)) && text[at - 2] !== "\\";
}

/** Whether a stem's digits are only some of a number's, as `169` is of `1690`, `0.169` and `a169f3`. */
function isInLongerNumber(text: string, at: number, stem: string): boolean {
  const [before, after] = [
    text.slice(Math.max(0, at - 6), at),
    text.slice(at + stem.length, at + stem.length + 6),
  ];
  if (/^\d+$/.test(stem)) return /\d(?:[a-f]*|\.)$/.test(before) || /^(?:[a-f]*|\.)\d/.test(after);
  // A hash is known by its start.
  return /^\d/.test(after) && !/^[\da-f]{4,}$/.test(stem);
}

/** What the letters from a stem to the end of their word make of a match, given the word that was typed. */
function likenessAt({ text, lower }: Searched, at: number, { stem, word }: Term): number {
  const start = at + stem.length;
  let end = start;
  while (end <= start + LONGEST_ENDING && joins(text, end)) end++;
  if (stem.length < 3 && end > start) return 0;
  const ending = lower.slice(start, end);
  const isTyped = lower.startsWith(word, at) && at + word.length <= end;
  // The plural of "core" is not "cors".
  const isForm = ENDING.test(ending) && !(word === `${stem}s` && /^es?$/.test(ending));
  if (isForm) return isTyped ? 1 : OTHER_FORM;
  return isTyped || stem.length >= TELLING_STEM ? START_OF_WORD : 0;
}

/** What a term counts for at a position. A short one must begin a word, and a very short one or a number must be all of it. */
function strengthAt(searched: Searched, at: number, term: Term): number {
  const [{ text }, { stem }] = [searched, term];
  const place = !joins(text, at) ? 1 : stem.length > 3 ? INSIDE_WORD : 0;
  if (place === 0) return 0;
  if (!isDigit(stem.charCodeAt(stem.length - 1))) return place * likenessAt(searched, at, term);
  return isInLongerNumber(text, at, stem) ? 0 : place;
}

/** A text, ready to be searched. Where its lower case is longer, as that of `İ` is, that stands for both. */
export function searchedOf(text: string): Searched {
  const lower = text.toLowerCase();
  return { text: lower.length === text.length ? text : lower, lower };
}

/** Tells of each match of a term in a text, until the listener returns true. */
function eachMatch(
  searched: Searched,
  term: Term,
  onMatch: (at: number, strength: number) => boolean | void,
): void {
  for (let at = searched.lower.indexOf(term.stem); at !== -1;) {
    const strength = strengthAt(searched, at, term);
    if (strength > 0 && onMatch(at, strength)) return;
    at = searched.lower.indexOf(term.stem, at + (strength > 0 ? term.stem.length : 1));
  }
}

/** What the best match of a term in a text counts for, from 0 to 1. */
export function presenceOf(term: Term, searched: Searched): number {
  let best = 0;
  eachMatch(searched, term, (_, strength) => (best = Math.max(best, strength)) === 1);
  return best;
}

/** What some counts are worth, given each stem's rarity. As in BM25, each repeat adds less. */
export function worthOf(counts: readonly number[], rarities: readonly number[]): number {
  return counts.reduce(
    (worth, count, stem) =>
      worth + rarities[stem]! * Math.min(count, count * (1 + SATURATION) / (count + SATURATION)),
    0,
  );
}

/** The passage of a text that has the most and rarest of a query's words; undefined if it has none. */
export function bestPassage(
  searched: Searched,
  { query: { terms, phrase }, rarities }: { query: Query; rarities: readonly number[] },
): MatchedPassage | undefined {
  const matches: { at: number; stem: number; strength: number }[] = [];
  for (const [stem, term] of terms.entries()) {
    eachMatch(searched, term, (at, strength) => void matches.push({ at, stem, strength }));
  }
  matches.sort((a, b) => a.at - b.at);

  const phraseAt = terms.length > 1 || phrase.includes(" ") ? searched.lower.indexOf(phrase) : -1;
  const counts = terms.map(() => 0);
  let best: MatchedPassage | undefined;
  let [most, first] = [0, 0];
  for (const { at, stem, strength } of matches) {
    counts[stem]! += strength;
    for (; at - matches[first]!.at > LONGEST_PASSAGE; first++) {
      counts[matches[first]!.stem]! -= matches[first]!.strength;
    }
    const start = matches[first]!.at;
    const exact = phraseAt !== -1 && start < phraseAt + phrase.length && at >= phraseAt;
    const worth = worthOf(counts, rarities) * (exact ? EXACT : 1);
    if (worth <= most) continue;
    most = worth;
    best = { start, end: at + terms[stem]!.stem.length, counts: [...counts], exact };
  }
  return best;
}
