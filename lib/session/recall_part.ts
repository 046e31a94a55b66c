import type { Said } from "../model/entry.ts";
import type { Kind } from "../search/kinds.ts";
import type { Query } from "../search/query.ts";
import { type Findings, Ranker } from "../search/ranker.ts";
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

/** A new ranker, and what feeds it a session's texts. */
export function startRanker(
  { query, kind }: Asked,
): { ranker: Ranker; onSaid(said: Said, time: string): void } {
  // The messages around a hit would be of other kinds.
  const ranker = new Ranker({ ...query, asks: query.asks && !kind }, { kept: KEPT_HITS });
  const foundOf = sourceTeller(kind);
  return {
    ranker,
    onSaid(said, time) {
      const found = foundOf(said, time);
      if (found) ranker.add(found);
    },
  };
}

/** Ranks the texts in a span of a session's chain. */
export async function recallPart(
  { host, path, start, end }: Found & Partial<Span>,
  { id, bases, dead, ...asked }: Asked & Pick<Cursor, "bases" | "dead"> & { id: string },
): Promise<Findings> {
  const { ranker, onSaid } = startRanker(asked);
  await readSaid({ host, id, path, bases }, { start, end, dead, onSaid });
  return ranker.findings();
}
