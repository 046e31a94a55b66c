import type { Said } from "../model/entry.ts";
import { clipEnd, head, tail } from "../text/clip.ts";
import { idOf } from "../text/id_of.ts";
import { oneLine } from "../text/plain.ts";
import { scrub } from "../text/redact.ts";
import { termsOf } from "../text/terms.ts";
import { bestPassage, type MatchedPassage, searchedOf } from "./passage.ts";
import type { Hit, Ranker } from "./ranker.ts";
import { type Source, type Sourced, SURROUNDINGS } from "./sources.ts";
import { asTyped, inputOf, withoutMarkup } from "./wording.ts";

/** A bounded, redacted piece of one item. */
export interface Excerpt {
  id: string;
  kind: Said["kind"];
  source: Source;
  time: string;
  /** The whole item's length in characters. */
  length: number;
  /** One line, and for a command one more with its outcome. With the messages around it, each has a line under its speaker. */
  text: string;
}

/** How many excerpts to make, of how many characters. */
export interface Sizes {
  limit: number;
  length: number;
  rarities?: readonly number[];
}

/** Of the room that a passage leaves, what goes before it: a subject is named first and explained after. */
const LEAD = 0.35;
const LONGEST_WORD = 30;
/** An excerpt of at least so many words adds nothing if another has nine in ten of them. */
const FEWEST_COMPARED = 20;
/** The most of what a command printed that is shown with it. */
const LONGEST_OUTCOME = 240;
const PROSE: readonly Source[] = ["user", "agent", "report", "summary"];

/** A text on one line. Unless it is to be `whole`, it lacks Markdown's marks, and a command the rest of its call. */
function readable({ said, source }: Sourced, { whole = false } = {}): string {
  if (said.kind === "tool_call") {
    const command = !whole && source === "command" && head(said.subjects.join("; "), 2 * SURROUNDINGS);
    // A secret may show by its label only with JSON's quotes, or only without its escapes.
    return oneLine(scrub(command || inputOf(scrub(said.text))));
  }
  const text = scrub(said.kind === "user" ? asTyped(said) : said.text);
  return oneLine(!whole && PROSE.includes(source) ? withoutMarkup(text) : text);
}

/** A text within a length, cut at spaces around a passage. */
function around(text: string, { start, end }: MatchedPassage, length: number): string {
  if (text.length <= length) return text;
  const room = length - 2;
  const lead = Math.floor(Math.max(20, (room - (end - start)) * LEAD));
  const earliest = head(text, Math.min(start - lead, text.length - room)).length;
  const from = earliest &&
    earliest + text.slice(earliest, Math.min(start, earliest + LONGEST_WORD)).indexOf(" ") + 1;
  const part = head(text.slice(from), room);
  const isCut = from + part.length < text.length;
  const space = isCut ? part.lastIndexOf(" ") : -1;
  return `${from > 0 ? "…" : ""}${space > part.length - LONGEST_WORD ? part.slice(0, space) : part}${
    isCut ? "…" : ""
  }`;
}

/** A hit's text among as many of its neighbours as fit and have not been shown. Its own line has its id. */
function among(
  hit: Hit,
  { own, length, shown }: { own: string; length: number; shown: Set<string> },
): string {
  const speaker = ({ source }: Sourced): string => source === "user" ? "User" : "Agent";
  const lines = [`${speaker(hit)} [${idOf(hit.said)}]: ${own}`];
  let sides = [hit.after, hit.before];
  for (let distance = 0; sides.length > 0; distance++) {
    sides = sides.filter((side) => {
      const next = side[distance];
      const text = next && !shown.has(next.said.text) && `${speaker(next)}: ${readable(next)}`;
      if (!text || [...lines, text].join("\n  ").length > length) return false;
      shown.add(next.said.text);
      return side === hit.after ? lines.push(text) : lines.unshift(text);
    });
  }
  return lines.length > 1 ? lines.join("\n") : own;
}

/** The line that says how a command ended, within a length; empty for any other text. */
function outcomeOf({ outcome }: Sourced, length: number): string {
  if (outcome?.text === undefined) return "";
  const text = oneLine(scrub(outcome.text)) || "(none)";
  const room = Math.min(LONGEST_OUTCOME, Math.floor(length / 3));
  return `\n${outcome.failed ? "Error" : "Output"}: ${text.length > room ? `…${tail(text, room)}` : text}`;
}

/** The start of a text, as an excerpt. */
export function openingOf(found: Sourced, length: number): Excerpt {
  const { said, source, time } = found;
  const outcome = outcomeOf(found, length);
  const start = readable({ ...found, said: { ...said, text: head(said.text, SURROUNDINGS) } });
  const text = clipEnd(start, length - outcome.length) + outcome;
  return { id: idOf(said), kind: said.kind, source, time, length: said.text.length, text };
}

/** The best excerpts of a ranker, best first, without repeats. */
export function excerptsOf(
  ranker: Ranker,
  { limit, length, rarities = ranker.rarities() }: Sizes,
): Excerpt[] {
  const excerpts: Excerpt[] = [];
  const shown = new Set<string>();
  const told: { text: string; words: Set<string> }[] = [];
  for (const hit of ranker.ranked(rarities)) {
    if (excerpts.length === limit) break;
    if (shown.has(hit.said.text)) continue;
    const passageIn = (text: string) => {
      const passage = bestPassage(searchedOf(text), { query: ranker.query, rarities });
      return passage && { text, passage };
    };
    const best = passageIn(readable(hit)) ?? passageIn(readable(hit, { whole: true }));
    // A match inside a secret is gone once that is redacted.
    if (!best) continue;
    const outcome = outcomeOf(hit, length);
    const own = around(best.text, best.passage, length - outcome.length) + outcome;
    const words = new Set(termsOf(own));
    const repeats = told.some((other) =>
      other.text === own ||
      words.size >= FEWEST_COMPARED && words.difference(other.words).size < words.size / 10
    );
    if (repeats) continue;
    told.push({ text: own, words });
    shown.add(hit.said.text);
    const { said, source, time } = hit;
    excerpts.push({
      id: idOf(said),
      kind: said.kind,
      source,
      time,
      length: hit.length,
      text: among(hit, { own, length, shown }),
    });
  }
  return excerpts;
}
