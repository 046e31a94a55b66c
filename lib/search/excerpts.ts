import type { Said } from "../model/entry.ts";
import { head } from "../text/clip.ts";
import { idOf } from "../text/id_of.ts";
import { oneLine } from "../text/plain.ts";
import { scrub } from "../text/redact.ts";
import { termsOf } from "../text/terms.ts";
import { bestPassage, type Passage } from "./passage.ts";
import type { Found, Hit, Ranking } from "./ranking.ts";
import type { Source } from "./sources.ts";

/** A bounded, redacted piece of one item. */
export interface Excerpt {
  id: string;
  kind: Said["kind"];
  source: Source;
  time: string;
  /** The whole item's length in characters. */
  length: number;
  /** One line. With the messages around it, each has a line that opens with `User:` or `Agent:`. */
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

function readable({ kind, text }: Said): string {
  const clean = scrub(text);
  return oneLine(
    kind === "tool_call" ? clean.replace(/\\([nt"\\])/g, (_, sign) => /[nt]/.test(sign) ? " " : sign) : clean,
  );
}

/** A text within a length, cut at spaces around a passage. */
function around(text: string, { start, end }: Passage, length: number): string {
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

/** A hit's text among as many of its neighbours as fit and have not been shown. */
function among(
  hit: Hit,
  { own, length, shown }: { own: string; length: number; shown: Set<string> },
): string {
  const line = ({ source }: Found, text: string): string =>
    `${source === "user" ? "User" : "Agent"}: ${text}`;
  const lines = [line(hit, own)];
  let sides = [hit.after, hit.before];
  for (let distance = 0; sides.length > 0; distance++) {
    sides = sides.filter((side) => {
      const next = side[distance];
      const text = next && !shown.has(next.said.text) && line(next, readable(next.said));
      if (!text || [...lines, text].join("\n  ").length > length) return false;
      shown.add(next.said.text);
      return side === hit.after ? lines.push(text) : lines.unshift(text);
    });
  }
  return lines.length > 1 ? lines.join("\n") : own;
}

/** The best excerpts of a ranking, best first, without repeats. */
export function excerptsOf(
  ranking: Ranking,
  { limit, length, rarities = ranking.rarities() }: Sizes,
): Excerpt[] {
  const excerpts: Excerpt[] = [];
  const shown = new Set<string>();
  const told: { text: string; words: Set<string> }[] = [];
  for (const hit of ranking.ranked(rarities)) {
    if (excerpts.length === limit) break;
    if (shown.has(hit.said.text)) continue;
    const text = readable(hit.said);
    const passage = bestPassage({ text, lower: text.toLowerCase() }, { query: ranking.query, rarities });
    // A match inside a secret is gone once that is redacted.
    if (!passage) continue;
    const own = around(text, passage, length);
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
