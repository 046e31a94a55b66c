import type { Excerpt } from "../search/excerpts.ts";
import { queryOf } from "../search/query.ts";
import { missingFrom, raritiesOf, scoreOf, type Tally } from "../search/tally.ts";
import type { Glance } from "./glance.ts";
import type { Found } from "./listing.ts";
import type { Sought } from "./search_session.ts";
import { Sweep, type Watcher } from "./sweep.ts";

/** A session that matches. */
export interface Match extends Glance {
  excerpts: Excerpt[];
  /** The words that its best passage lacks. */
  missing: string[];
}

/** What to search for, and who hears how it goes. */
export interface SearchOptions extends Omit<Sought, "query"> {
  words: string;
  limit: number;
  watcher: Watcher;
}

/** A session that lacks some words is shown only if it has this much of the best one's score. */
const NEAR = 2 / 3;

/**
 * The sessions that match some words best, and how many were searched. All are ranked by the rows that
 * hold a word. Only the best are then read whole, which tells what was rewound, copied or written by us.
 */
export async function search(
  transcripts: readonly Found[],
  { words, limit, watcher, ...where }: SearchOptions,
): Promise<{ matches: Match[]; searched: number }> {
  const query = { ...queryOf(words), asks: false, ofUser: false, ofNow: false };
  const sought = { ...where, query };
  await using sweep = new Sweep(transcripts, watcher);
  const tallies = await sweep.run("tally", { on: transcripts, options: sought });
  const rarities = raritiesOf(tallies.map(({ value }) => value), query);
  const candidates = tallies.map(({ found, value }) => ({ found, score: scoreOf(value, rarities) }))
    .filter(({ score }) => score > 0).sort((a, b) => b.score - a.score).map(({ found }) => found);

  const matches: { glance: Glance; excerpts: Excerpt[]; tally: Tally }[] = [];
  while (matches.length < limit && candidates.length > 0) {
    const read = await sweep.run("excerpt", {
      on: candidates.splice(0, limit),
      options: { ...sought, rarities },
    });
    matches.push(...read.map(({ value }) => value));
  }
  const ranked = matches.map(({ glance, excerpts, tally }) => ({
    match: { ...glance, excerpts, missing: missingFrom(tally, { query, rarities }) },
    score: scoreOf(tally, rarities),
  })).sort((a, b) => b.score - a.score);
  const near = ranked.filter(({ match, score }) =>
    match.missing.length === 0 || score >= ranked[0]!.score * NEAR
  );
  return {
    matches: near.slice(0, limit).map(({ match }) => match),
    searched: tallies.length,
  };
}
