import { sum } from "../text/measure.ts";
import { worthOf } from "./passage.ts";
import type { Query } from "./query.ts";

/** How many texts were looked at, and how many of them hold each stem. */
export interface Counts {
  texts: number;
  holders: number[];
}

/** How a session matches a query, in numbers alone. */
export interface Tally extends Counts {
  /** For each stem, the weight of the best text that has it. */
  reach: number[];
  /** Its best passages. */
  best: { counts: number[]; weight: number }[];
}

/** A count below this is what rounding has left of none. */
const TRACE = 0.01;

/** How rare each stem is in some streams of texts: BM25's inverse document frequency, by the stem's weight. */
export function raritiesOf(streams: readonly Counts[], { weights }: Query): number[] {
  const texts = sum(streams, ({ texts }) => texts);
  return weights.map((weight, stem) =>
    weight * Math.log((texts + 1) / (sum(streams, ({ holders }) => holders[stem]!) + 0.5))
  );
}

/** What a session is worth: its best passage, a little for the next ones, and each word that it has anywhere. */
export function scoreOf({ best, reach }: Tally, rarities: readonly number[]): number {
  const passages = best.map(({ counts, weight }) => worthOf(counts, rarities) * weight).sort((a, b) => b - a);
  return passages.reduce((score, worth, place) => score + worth / 5 ** place, 0) +
    2 * worthOf(reach, rarities);
}

/** The words that a session's fullest passage lacks, but for those that say little. */
export function missingFrom(
  { best }: Tally,
  { query, rarities }: { query: Query; rarities: readonly number[] },
): string[] {
  const [fullest = []] = best.map(({ counts }) => counts.map((count) => Number(count > TRACE)))
    .sort((a, b) => worthOf(b, rarities) - worthOf(a, rarities));
  return query.terms.map(({ word }) => word).filter((_, stem) => !fullest[stem] && query.weights[stem] === 1);
}
