import type { Link } from "../model/entry.ts";
import type { Handoff } from "../model/handoff.ts";
import { BUILD } from "../model/version.ts";
import type { Ledger } from "../record/ledger.ts";
import type { Memo } from "../record/memo.ts";
import type { Span } from "../sys/chunks.ts";

/** An earlier transcript of a session's chain: an ancestor's, or its own from before a rewind or a cut. */
export interface Base {
  host: string;
  /** The session that it is of. */
  session: string;
  /** Empty for a part that only the record holds now. */
  path: string;
  /** How much of it counts. */
  length: number;
  seal?: number;
  /** The next transcript began with an empty context. */
  cleared?: true;
}

/** A link that was met in the chain. */
export interface Followed {
  link: Link;
  /** The transcript that it stands in, and that one's host. */
  from: { host: string; path: string };
  /** The ancestor's id, if its transcript could not be found; `stored` says that its record stood in. */
  missing?: string;
  stored?: true;
}

/** Where the reading of a session stands. Positions run through its whole chain of transcripts. */
export interface Cursor {
  offset: number;
  /** Oldest first. */
  bases: Base[];
  links: Followed[];
  /** Spans that a rewind took back. */
  dead: Span[];
  /** Such spans that are still folded in. */
  rewound: Span[];
  reader?: { host: string; state: unknown };
  memo?: Partial<Memo>;
  /** How much of the ledger and of the story is on disk. */
  saved: { ledger: number; bytes: number; lines: number };
  /** What the transcript looked like, to notice when it is replaced. */
  seal?: { identity: number; size: number; modified: number; digest: number };
  /** How the session's own transcript begins, to notice when the host cuts that off. */
  opening?: Opening;
  /** The rows ahead may repeat some that are folded in. */
  overlaps?: boolean;
  /** Whether the record has the user's words and the agent's. */
  quotes: boolean;
  /** The build whose rules made the record. */
  build: string;
}

/** The ids of a transcript's first request, and of a compaction before it. */
export interface Opening {
  compaction?: string;
  request?: string;
}

/** A handoff with all that is needed to take it further. */
export interface Progress {
  handoff: Handoff;
  cursor: Cursor;
  ledger: Ledger;
  /** Puts the stored story before the handoff's. Until then that has only the lines that are new. */
  loadStory?(): void;
}

/** The reading of a chain from its start. */
export function freshCursor(known: Partial<Cursor> = {}): Cursor {
  const saved = { ledger: 0, bytes: 0, lines: 0 };
  return {
    offset: 0,
    bases: [],
    links: [],
    dead: [],
    rewound: [],
    saved,
    quotes: true,
    build: BUILD,
    ...known,
  };
}

/** The position at which a chain's last transcript begins. */
export function basesLength({ bases }: Pick<Cursor, "bases">): number {
  return bases.reduce((total, { length }) => total + length, 0);
}
