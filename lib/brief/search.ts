import type { Said } from "../model/entry.ts";
import { head, tail } from "../text/clip.ts";
import { idOf } from "../text/id_of.ts";
import { oneLine } from "../text/plain.ts";
import { scrub } from "../text/redact.ts";
import { termsOf } from "../text/terms.ts";

/** A bounded, redacted piece of one item. */
export interface Excerpt {
  id: string;
  kind: Said["kind"];
  time: string;
  /** The whole item's length in characters. */
  length: number;
  text: string;
}

interface Hit extends Excerpt {
  counts: number[];
  phrase: boolean;
  order: number;
}

const MOST_TERMS = 24;
const MOST_COUNTED = 4;
const POOL = 400;
const EXCERPT = 500;
// Wide enough to hold all of any secret that the excerpt shows part of.
const SURROUNDINGS = 20_000;
const KIND_WEIGHTS: Partial<Record<Said["kind"], number>> = {
  user: 1.3,
  assistant: 1.15,
  summary: 0.7,
  context: 0.5,
};

/** Ranks a stream of items against some words, in flat memory: rare words count most, as in BM25. */
export class Search {
  readonly terms: string[];
  readonly #phrase: string;
  readonly #holders: number[];
  #hits: Hit[] = [];
  #seen = 0;

  constructor(query: string) {
    const words = termsOf(query);
    this.#phrase = query.trim().toLowerCase();
    this.terms = [...new Set(words.length > 0 ? words : this.#phrase.split(/\s+/))].slice(0, MOST_TERMS);
    this.#holders = this.terms.map(() => 0);
  }

  /** Weighs the next item. */
  add(entry: Said, time: string): void {
    const lower = entry.text.toLowerCase();
    const counts = this.terms.map((term) => {
      let count = 0;
      for (let at = lower.indexOf(term); at !== -1 && ++count < MOST_COUNTED;) {
        at = lower.indexOf(term, at + 1);
      }
      return count;
    });
    if (!counts.some(Boolean)) return;
    for (const [index, count] of counts.entries()) if (count > 0) this.#holders[index]!++;
    const phrase = counts.every(Boolean) && lower.includes(this.#phrase);
    let { text } = entry;
    if (text.length > 2 * SURROUNDINGS) {
      const at = this.#anchor(lower);
      text = text.slice(Math.max(0, at - SURROUNDINGS), at + SURROUNDINGS);
    }
    const id = "call_id" in entry || entry.id || text !== entry.text ? idOf(entry) : "";
    this.#hits.push({
      id,
      kind: entry.kind,
      time,
      length: entry.text.length,
      text,
      counts,
      phrase,
      order: this.#seen++,
    });
    if (this.#hits.length > POOL) this.#hits = this.#ranked().slice(0, POOL / 4);
  }

  /** The best excerpts, best first. */
  best(limit: number): Excerpt[] {
    const excerpts = new Map<string, Excerpt>();
    for (const { id, kind, time, length, text: raw } of this.#ranked()) {
      if (excerpts.size === limit) break;
      const whole = scrub(raw);
      const at = this.#anchor(whole.toLowerCase());
      // A match inside a secret is gone once that is redacted.
      if (at === -1) continue;
      const before = tail(whole.slice(0, at), Math.max(EXCERPT * 0.4, EXCERPT - (whole.length - at)));
      const after = head(whole.slice(at), EXCERPT - before.length);
      const text = `${before.length < at ? "…" : ""}${oneLine(before + after)}${
        at + after.length < whole.length ? "…" : ""
      }`;
      if (!excerpts.has(text)) {
        excerpts.set(text, { id: id || idOf({ kind, text: raw }), kind, time, length, text });
      }
    }
    return [...excerpts.values()];
  }

  #rarity(index: number): number {
    return Math.log(2 + this.#seen / (this.#holders[index] || 1));
  }

  #ranked(): Hit[] {
    const rarities = this.terms.map((_, index) => this.#rarity(index));
    const score = ({ counts, phrase, kind, length }: Hit): number =>
      counts.reduce(
        (total, count, index) => total + (count && rarities[index]! * (0.85 + 0.15 * Math.sqrt(count))),
        0,
      ) *
      (phrase ? 1.5 : 1) * (KIND_WEIGHTS[kind] ?? 1) / (1 + Math.log10(1 + length / 2000) / 4);
    return this.#hits.map((hit) => ({ hit, score: score(hit) }))
      .sort((a, b) => b.score - a.score || b.hit.order - a.hit.order).map(({ hit }) => hit);
  }

  /** Where the phrase stands, or else where the most and rarest words stand together. */
  #anchor(lower: string): number {
    const whole = lower.indexOf(this.#phrase);
    if (whole !== -1) return whole;
    let best = { at: -1, weight: 0 };
    for (const term of this.terms) {
      for (
        let at = lower.indexOf(term), tries = 0;
        at !== -1 && tries < 20;
        at = lower.indexOf(term, at + 1), tries++
      ) {
        const near = lower.slice(Math.max(0, at - EXCERPT * 0.4), at + EXCERPT * 0.6);
        const weight = this.terms.reduce(
          (total, other, index) => total + (near.includes(other) ? this.#rarity(index) : 0),
          0,
        );
        if (weight > best.weight) best = { at, weight };
      }
    }
    return best.at;
  }
}
