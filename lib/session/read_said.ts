import { type Compacted, isSaid, type Said } from "../model/entry.ts";
import type { Row } from "../model/json.ts";
import { entriesIn } from "../record/live_history.ts";
import type { Span } from "../sys/chunks.ts";
import type { Holding } from "../sys/sieve.ts";
import { type Chain, readEntries, spanTest } from "./read_entries.ts";

/** What to read of a chain, and who gets it. */
export interface SaidReading extends Partial<Span> {
  /** The spans that are known to be rewound. */
  dead?: readonly Span[];
  /** Only these rows are needed. No rewind can be seen then. */
  holding?: Holding;
  onSaid(said: Said, time: string, row: Row): void;
  /** Returning true ends the reading. */
  onLink?(): boolean;
}

/** What a compaction writes out is in the context, and so has ids, but only its summary is new. */
function copiesIn({ history = [] }: Compacted): Said[] {
  return entriesIn({ messages: history }).map((entry) =>
    entry.kind === "summary" ? entry : { ...entry, copy: true }
  );
}

/** Goes through all the texts of a chain, compacted or not. Returns the rewound spans that were not known. */
export async function readSaid(
  chain: Chain,
  { dead = [], holding, onSaid, onLink, ...span }: SaidReading,
): Promise<Span[]> {
  const isDead = spanTest(dead);
  const known = new Set(dead.map(({ end }) => end));
  const rewound: Span[] = [];
  await readEntries(chain, {
    ...span,
    holding,
    sparse: holding !== undefined,
    whole: true,
    skipsBookkeeping: true,
    onEntry(entry, { row, at, host }) {
      if (entry.kind === "rewind" && !holding && !known.has(at)) rewound.push({ start: entry.to, end: at });
      if (isDead(at)) return false;
      if (entry.kind === "link") return onLink?.();
      const hand = (said: Said): void => onSaid(said, host.format.timeOf(row).slice(0, 40), row);
      if (isSaid(entry)) hand(entry);
      else if (entry.kind === "compaction") copiesIn(entry).forEach(hand);
      // A plan is the agent's words, whatever tool carried it.
      else if (entry.kind === "plan") hand({ kind: "assistant", text: entry.text, final: true });
    },
  });
  return rewound;
}
