import type { Said } from "../model/entry.ts";
import type { Kind } from "../search/kinds.ts";
import type { Query } from "../search/query.ts";
import { type Findings, Ranking } from "../search/ranking.ts";
import { sourceTeller } from "../search/sources.ts";
import type { Cursor } from "../store/progress.ts";
import type { Span } from "../sys/chunks.ts";
import type { Found } from "./listing.ts";
import { readSaid } from "./read_said.ts";

/** What `recall` is asked for. */
export interface Asked {
  query: Query;
  kind?: Kind;
}

const KEPT_HITS = 200;

/** A new ranking, and what feeds it a session's texts. */
export function startRanking(
  { query, kind }: Asked,
): { ranking: Ranking; onSaid(said: Said, time: string): void } {
  // The messages around a hit would be of other kinds.
  const ranking = new Ranking({ ...query, asks: query.asks && !kind }, { kept: KEPT_HITS });
  const foundOf = sourceTeller(kind);
  return {
    ranking,
    onSaid(said, time) {
      const found = foundOf(said, time);
      if (found) ranking.add(found);
    },
  };
}

/** Ranks the texts in a span of a session's chain. */
export async function recallPart(
  { host, path, start, end }: Found & Span,
  { id, bases, dead, ...asked }: Asked & Pick<Cursor, "bases" | "dead"> & { id: string },
): Promise<Findings> {
  const { ranking, onSaid } = startRanking(asked);
  await readSaid({ host, id, path, bases }, { start, end, dead, onSaid });
  return ranking.findings();
}
