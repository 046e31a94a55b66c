import { idOf } from "../text/id_of.ts";
import { bestPassage, EXACT, presenceOf, searchedOf, worthOf } from "./passage.ts";
import type { Query } from "./query.ts";
import { type Source, type Sourced, SURROUNDINGS } from "./sources.ts";
import { type Counts, raritiesOf, type Tally } from "./tally.ts";

/** A text that matches. Of a long one, `said` has only the part around its best passage. */
export interface Hit extends Sourced {
  /** The whole text's length. */
  length: number;
  /** How often each stem stands in its best passage. */
  counts: number[];
  /** What it counts for apart from those. */
  weight: number;
  order: number;
  /** For a question: the messages of the user and the agent next to it, nearest first. */
  before: Sourced[];
  after: Sourced[];
}

/** What a ranker has found, as plain data. */
export interface Findings {
  counts: Counts;
  hits: Hit[];
  /** How many texts it was given. */
  length: number;
}

const WEIGHTS: Record<Source, number> = {
  title: 1.2,
  user: 1,
  agent: 1,
  report: 0.6,
  command: 0.48,
  error: 0.48,
  output: 0.4,
  summary: 0.4,
  edit: 0.32,
  tool: 0.32,
  context: 0.28,
};
/** What the user's words count for when a question is about them. */
const ASKED_FOR = 2;
/** How much more the last text of a session counts than the first: later words correct earlier ones. */
const RECENCY = { usual: 0.5, ofNow: 3 };
/** What a word in a neighbouring message counts for. */
const NEARBY = 0.4;
const CLEARLY = 0.9;
const NEIGHBOURS = 3;
const LONGEST_NEIGHBOUR = 800;

const once = (count: number): number => Math.min(1, count);

/** Ranks a stream of texts against a query by their best passages, in flat memory. */
export class Ranker {
  readonly #kept: number;
  readonly #counts: Counts;
  /** For each stem, the weight of the best text that has it. */
  readonly #reach: number[];
  #rarities: number[];
  #hits: Hit[] = [];
  /** What a text must be worth to get among the hits. */
  #floor = 0;
  #order = 0;
  /** The latest messages, newest first, each with the list of those that follow it. */
  #talk: { found: Sourced; after: Sourced[] }[] = [];

  /** It holds on to at least the `kept` best hits. About so many texts of the stream will stay `unseen`. */
  constructor(readonly query: Query, { kept, unseen = 0 }: { kept: number; unseen?: number }) {
    this.#kept = kept;
    this.#counts = { texts: unseen, holders: query.terms.map(() => 0) };
    this.#reach = query.terms.map(() => 0);
    this.#rarities = query.weights;
  }

  /** Weighs the next text. */
  add(found: Sourced): void {
    const { before, after } = this.#neighboursOf(found);
    const { said, source, said: { text } } = found;
    const order = this.#order++;
    const sourceWeight = source === "user" && this.query.ofUser ? ASKED_FOR : WEIGHTS[source];
    const base = sourceWeight / (1 + Math.log10(1 + text.length / 2000) / 10);
    if (this.#rarities.reduce((all, rarity) => all + rarity) * base * EXACT < this.#floor) return;

    const searched = searchedOf(text);
    const present = this.query.terms.map((term) => presenceOf(term, searched));
    this.#count(present);
    for (const [stem, presence] of present.entries()) {
      this.#reach[stem] = Math.max(this.#reach[stem]!, presence * WEIGHTS[source]);
    }
    const worth = worthOf(present, this.#rarities) * base;
    if (worth === 0 || worth * EXACT < this.#floor) return;
    if (worth < this.#floor && !searched.lower.includes(this.query.phrase)) return;

    const passage = bestPassage(searched, { query: this.query, rarities: this.#rarities });
    if (!passage) return;
    const { start, counts, exact } = passage;
    const part = text.length > 2 * SURROUNDINGS
      ? { ...said, id: idOf(said), text: text.slice(Math.max(0, start - SURROUNDINGS), start + SURROUNDINGS) }
      : said;
    const weight = base * (exact ? EXACT : 1);
    this.#hits.push({
      said: part,
      source,
      time: found.time,
      outcome: found.outcome,
      length: text.length,
      counts,
      weight,
      order,
      before,
      after,
    });
    if (this.#hits.length > 2 * this.#kept) this.#trim();
  }

  /** Whether a text with just these stems could add a word, or be clearly better than the hits so far. */
  couldGain(held: readonly boolean[]): boolean {
    const present = held.map(Number);
    const gains = held.some((has, stem) => has && this.#reach[stem] === 0) ||
      worthOf(present, this.#rarities) * CLEARLY > this.#floor;
    if (!gains) this.#count(present);
    return gains;
  }

  /** The hits, best first. Rarities are by default those of this stream. */
  ranked(rarities: readonly number[] = this.rarities()): Hit[] {
    const recency = RECENCY[this.query.ofNow ? "ofNow" : "usual"];
    const score = ({ counts, weight, order, before, after }: Hit): number => {
      const text = [...before, ...after].map(({ said }) => said.text).join("\n");
      const searched = searchedOf(text);
      const all = this.query.terms.map((term, index) => counts[index]! + NEARBY * presenceOf(term, searched));
      return worthOf(all, rarities) * weight * (1 + recency * (order / this.#order) ** 2);
    };
    return this.#hits.map((hit) => ({ hit, score: score(hit) })).sort((a, b) => b.score - a.score)
      .map(({ hit }) => hit);
  }

  /** What it has found so far. */
  findings(): Findings {
    return { counts: this.#counts, hits: this.#hits, length: this.#order };
  }

  /** Takes in what another ranker has found in the next part of the stream. */
  absorb({ counts, hits, length }: Findings): void {
    this.#count(counts.holders, counts.texts);
    for (const hit of hits) this.#hits.push({ ...hit, order: this.#order + hit.order });
    this.#order += length;
  }

  /** How rare each stem is in this stream. */
  rarities(): number[] {
    return raritiesOf([this.#counts], this.query);
  }

  /** What is needed to rank this stream among others. */
  tally(): Tally {
    const distinct = Map.groupBy(this.ranked(), ({ said }) => said.text).values();
    const best = [...distinct].slice(0, 3).map(([hit]) => ({ counts: hit!.counts, weight: hit!.weight }));
    return { ...this.#counts, reach: this.#reach, best };
  }

  #count(present: readonly number[], texts = 1): void {
    this.#counts.texts += texts;
    for (const [stem, presence] of present.entries()) this.#counts.holders[stem]! += presence;
  }

  #neighboursOf(found: Sourced): Pick<Hit, "before" | "after"> {
    const after: Sourced[] = [];
    if (!this.query.asks || found.source !== "user" && found.source !== "agent") return { before: [], after };
    if (found.said.text.length > LONGEST_NEIGHBOUR) this.#talk = [];
    const before = this.#talk.map((earlier) => earlier.found);
    for (const earlier of this.#talk) earlier.after.push(found);
    if (found.said.text.length <= LONGEST_NEIGHBOUR) {
      this.#talk = [{ found, after }, ...this.#talk].slice(0, NEIGHBOURS);
    }
    return { before, after };
  }

  /** Repeats of a word do not count here, so that the floor can be held against a text's words alone. */
  #trim(): void {
    this.#rarities = this.rarities();
    const distinct = new Map(this.#hits.map((hit) => [hit.said.text, hit]));
    const best = [...distinct.values()]
      .map((hit) => ({ hit, worth: worthOf(hit.counts.map(once), this.#rarities) * hit.weight }))
      .sort((a, b) => b.worth - a.worth || b.hit.order - a.hit.order).slice(0, this.#kept);
    this.#hits = best.map(({ hit }) => hit);
    this.#floor = best[this.#kept - 1]?.worth ?? 0;
  }
}
