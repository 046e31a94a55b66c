import type { Query } from "./query.ts";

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
/** What may follow a stem of three letters in a form of its word: `fixes` and `running`, but not `settings`. */
const ENDING = /^(?:e?s|.?ed|.?ing|e)(?![a-z])/;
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

/** What a stem counts for at a position. A short one must begin a word, and a very short one or a number must be all of it. */
function strengthAt(text: string, at: number, stem: string): number {
  const { length } = stem;
  if (isDigit(stem.charCodeAt(length - 1)) && isInLongerNumber(text, at, stem)) return 0;
  if (joins(text, at)) return length > 3 ? INSIDE_WORD : 0;
  if (length === 3 && joins(text, at + 3) && !ENDING.test(text.slice(at + 3, at + 8))) return INSIDE_WORD;
  return length < 3 && joins(text, at + length) ? 0 : 1;
}

/** What the best match of a stem in a text counts for, from 0 to 1. */
export function presenceOf(stem: string, { text, lower }: Searched): number {
  let best = 0;
  for (let at = lower.indexOf(stem); at !== -1; at = lower.indexOf(stem, at + 1)) {
    best = Math.max(best, strengthAt(text, at, stem));
    if (best === 1) break;
  }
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
  { text, lower }: Searched,
  { query: { stems, phrase }, rarities }: { query: Query; rarities: readonly number[] },
): MatchedPassage | undefined {
  const matches: { at: number; stem: number; strength: number }[] = [];
  for (const [stem, word] of stems.entries()) {
    for (let at = lower.indexOf(word); at !== -1; at = lower.indexOf(word, at + word.length)) {
      const strength = strengthAt(text, at, word);
      if (strength > 0) matches.push({ at, stem, strength });
    }
  }
  matches.sort((a, b) => a.at - b.at);

  const phraseAt = stems.length > 1 || phrase.includes(" ") ? lower.indexOf(phrase) : -1;
  const counts = stems.map(() => 0);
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
    best = { start, end: at + stems[stem]!.length, counts: [...counts], exact };
  }
  return best;
}
