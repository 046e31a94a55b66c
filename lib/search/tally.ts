import { sum } from "../text/measure.ts";
import { worthOf } from "./passage.ts";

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

/** How rare each stem is in some streams of texts: BM25's inverse document frequency. */
export function raritiesOf(streams: readonly Counts[]): number[] {
  const texts = sum(streams, ({ texts }) => texts);
  return (streams[0]?.holders ?? []).map((_, stem) =>
    Math.log((texts + 1) / (sum(streams, ({ holders }) => holders[stem]!) + 0.5))
  );
}

/** What a session is worth: its best passage, a little for the next ones, and each word that it has anywhere. */
export function scoreOf({ best, reach }: Tally, rarities: readonly number[]): number {
  const passages = best.map(({ counts, weight }) => worthOf(counts, rarities) * weight).sort((a, b) => b - a);
  return passages.reduce((score, worth, place) => score + worth / 5 ** place, 0) +
    2 * worthOf(reach, rarities);
}
