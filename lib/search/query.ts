import { subjectTerms, termsOf } from "../text/terms.ts";

/** What is sought. */
export interface Query {
  /** Its words in lower case, less their endings. */
  stems: string[];
  /** All of it as it was typed, in lower case. */
  phrase: string;
  /** Whether it is a question, whose answer may have none of its words. */
  asks: boolean;
}

const MOST_STEMS = 24;
/** The ending of `retries`, `rounding`, `validation` or `merged`. What is left begins each form of the word. */
const ENDING =
  /(?<=^[a-z]{4,})(?:ations?|ions?|ings?|ie[sd]|e[sd]|ly|y|e|(?<!s)s)$|(?<=^[a-z]{3})(?:ing|e?(?<!s)s|ed)$/;
const QUESTION = /[?？]$|^(?:what|which|why|how|where|when|who) /;

function stemOf(word: string): string {
  const stem = word.replace(ENDING, "");
  // "stopped" and "committing" double a letter, and "retrying" keeps one that "retries" changes.
  return stem !== word && stem.length > 3 ? stem.replace(/([bdgmnprt])\1$|(?<=.{4})y$/, "$1") : stem;
}

/** Reads some words or a whole question. Filler words count only if there are no others, and so do symbols. */
export function queryOf(text: string): Query {
  const phrase = text.trim().toLowerCase();
  const words = [subjectTerms(text), termsOf(text)].find(({ length }) => length > 0) ?? phrase.split(/\s+/);
  return { stems: [...new Set(words.map(stemOf))].slice(0, MOST_STEMS), phrase, asks: QUESTION.test(phrase) };
}
