import type { Request } from "../model/handoff.ts";
import { head } from "../text/clip.ts";
import { wordsOf } from "../story/telling.ts";

const OPENING = 80;
const WORD_CHARACTER = /[a-z0-9_]/;

/** A text as it is compared: case, spacing, quotation marks and emphasis do not count. */
function normal(text: string): string {
  return text.toLowerCase().replace(/["'“”‘’`*\\]/g, "").replace(/‹/g, "<").replace(/\s+/g, " ").trim();
}

/** Prepares a text for asking whether others stand in it word for word, and not as part of a longer word. */
export function finderIn(text: string): (sought: string) => boolean {
  const haystack = normal(text);
  const bytes = Buffer.from(haystack);
  const joins = (inner: string, outer: string): boolean =>
    WORD_CHARACTER.test(inner) && WORD_CHARACTER.test(outer);
  return (sought) => {
    const needle = normal(sought);
    if (!needle) return true;
    // Most of what is sought is absent, and bytes are searched many times faster than text.
    if (!bytes.includes(needle)) return false;
    for (let at = haystack.indexOf(needle); at !== -1; at = haystack.indexOf(needle, at + 1)) {
      const before = joins(needle.charAt(0), haystack.charAt(at - 1));
      if (!before && !joins(needle.slice(-1), haystack.charAt(at + needle.length))) return true;
    }
    return false;
  };
}

/** The words by which a request counts as quoted: its first 80 characters, to the end of a word. */
export function openingOf(request: Request): string {
  const words = wordsOf(request).slice(0, 4 * OPENING).replace(/\s+/g, " ").replace(/ ?\[….*/, "");
  return words.length <= OPENING ? words : head(words, OPENING).replace(/ \S*$/, "");
}

/** The ids of the requests that a text holds whole. */
export function heldBy(text: string, requests: readonly Request[]): string[] {
  const holds = finderIn(text);
  const missing = new Set(requests.filter((request) => !holds(wordsOf(request))).map(({ id }) => id));
  return [...new Set(requests.map(({ id }) => id))].filter((id) => !missing.has(id));
}
