import type { Excerpt } from "../search/excerpts.ts";
import { queryOf } from "../search/query.ts";
import { raritiesOf, scoreOf, type Tally } from "../search/tally.ts";
import type { Found, Glance } from "./listing.ts";
import type { Sought } from "./search_session.ts";
import { Sweep, type Watcher } from "./sweep.ts";

/** A session that matches. */
export interface Match extends Glance {
  excerpts: Excerpt[];
}

/** What to search for, and who hears how it goes. */
export interface SearchOptions extends Omit<Sought, "query"> {
  words: string;
  limit: number;
  watcher: Watcher;
}

/**
 * The sessions that match some words best, and how many were searched. All are ranked by the rows that
 * hold a word. Only the best are then read whole, which tells what was rewound, copied or written by us.
 */
export async function search(
  transcripts: readonly Found[],
  { words, limit, watcher, ...where }: SearchOptions,
): Promise<{ matches: Match[]; searched: number }> {
  const sought = { ...where, query: { ...queryOf(words), asks: false } };
  await using sweep = new Sweep(transcripts, watcher);
  const tallies = await sweep.run("tally", { on: transcripts, options: sought });
  const rarities = raritiesOf(tallies.map(({ value }) => value));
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
  matches.sort((a, b) => scoreOf(b.tally, rarities) - scoreOf(a.tally, rarities));
  return {
    matches: matches.slice(0, limit).map(({ glance, excerpts }) => ({ ...glance, excerpts })),
    searched: tallies.length,
  };
}
