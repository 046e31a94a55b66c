import { subjectTerms, termsOf } from "../text/terms.ts";

/** A word of a query in lower case: as it was typed, and less its ending. */
export interface Term {
  word: string;
  stem: string;
}

/** What is sought. */
export interface Query {
  terms: Term[];
  /** For each term, what it counts for apart from its rarity. */
  weights: number[];
  /** All of it as it was typed, in lower case. */
  phrase: string;
  /** Whether it is a question, whose answer may have none of its words. */
  asks: boolean;
  /** Whether it asks what the user said. */
  ofUser: boolean;
  /** Whether it asks how things stand by now. */
  ofNow: boolean;
}

const MOST_STEMS = 24;
/** The ending of `retries`, `rounding`, `validation` or `merged`. What is left begins each form of the word. */
const ENDING =
  /(?<=^[a-z]{4,})(?:ations?|ions?|ings?|ie[sd]|e[sd]|ly|y|e|(?<!s)s)$|(?<=^[a-z]{3})(?:ing|e?(?<!s)s|ed)$/;
const QUESTION = /[?？]$|^(?:what|which|why|how|where|when|who) /;
/** `ent-241` or `1.105.0`, whose parts mean nothing alone */
const NUMBERED = /\b(?:[a-z]{1,20}-\d{1,20}|v?\d{1,20}(?:\.\d{1,20}){1,5})\b/g;
/** `the session where`, `that chat about` */
const LEAD_IN =
  /^(?:\w+ ){0,2}?(?:the|that|a|my|our) (?:session|conversation|chat|thread|time|one) (?:where|when|in which|about|that|with|on) /;
const OF_USER = /\b(?:the user(?:'s)?|did i|do i|i (?:said|asked|want|wanted))\b/;
const OF_NOW = /\b(?:now|last|latest|still|yet|so far|current(?:ly)?|remain(?:s|ing)?|left|final(?:ly)?)\b/;
/** Words that frame a request, or that go with any subject. They count, but cannot outweigh one that names it. */
const LIGHT = new Set(
  ("agent ask asked asks became come came discuss discussed give gave go got happen happened kind kinds last latest made make " +
    "mention mentioned must put said say says set sort take talk talked tell told took tried used user wanted wants went work worked")
    .split(" "),
);
const LIGHT_WEIGHT = 0.2;

function stemOf(word: string): string {
  const stem = word.replace(ENDING, "");
  // "string" is no form of "str".
  if (/ing$/.test(word) && !/[aeiouy]/.test(stem)) return word;
  // "stopped" and "committing" double a letter, and "retrying" keeps one that "retries" changes.
  return stem !== word && stem.length > 3 ? stem.replace(/([bdgmnprt])\1$|(?<=.{4})y$/, "$1") : stem;
}

/** Reads some words or a whole question. Filler words count only if there are no others, and so do symbols. */
export function queryOf(text: string): Query {
  const phrase = text.trim().toLowerCase().replace(LEAD_IN, "");
  const subjects = [...phrase.match(NUMBERED) ?? [], ...subjectTerms(phrase.replace(NUMBERED, " "))];
  const typed = [subjects, termsOf(phrase)].find(({ length }) => length > 0) ?? phrase.split(/\s+/);
  const stems = [...new Set(typed.map(stemOf))].slice(0, MOST_STEMS);
  const terms = stems.map((stem) => ({ stem, word: typed.find((word) => stemOf(word) === stem) ?? stem }));
  const asks = QUESTION.test(phrase);
  const isSentence = asks || termsOf(text).length > subjectTerms(text).length;
  return {
    terms,
    weights: terms.map(({ word }) => isSentence && LIGHT.has(word) ? LIGHT_WEIGHT : 1),
    phrase,
    asks,
    ofUser: asks && OF_USER.test(phrase),
    ofNow: asks && OF_NOW.test(phrase),
  };
}
