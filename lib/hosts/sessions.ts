import type { Link } from "../model/entry.ts";
import type { Failure } from "../model/failure.ts";
import type { Row } from "../model/json.ts";
import type { Span } from "../sys/chunks.ts";
import type { RowReading } from "../sys/read_rows.ts";

/** The state of a transcript. */
export interface Extent {
  /** The position after its last row. */
  size: number;
  modified: number;
  /** Changes when another transcript takes its place. */
  identity: number;
  /** It can be read only from its start, and `size` is no position. */
  packed?: boolean;
  /** A row that a reading takes in will still change, so a record of it could not be gone on from. */
  unsettled?: boolean;
}

/** How a host's transcripts are reached. A position is a number that rises from row to row, such as a byte offset. */
export interface Storage {
  /** Undefined if no transcript is there. */
  extentOf(path: string): Extent | undefined;
  /** Throws the cause if something is there that it should be able to read, and cannot. */
  demand?(path: string): void;
  read(path: string, reading: RowReading): Promise<{ offset: number; done: boolean }>;
  /** The rows in a span that hold one of some texts, newest first. */
  backward(path: string, search: Span & { marks: readonly string[]; deadline: number }): Iterable<Row>;
  /** About how many bytes lie between one position and the next. */
  bytesPerPosition: number;
  /** How many positions hold the last few rows, where a position is no byte. */
  tail?: number;
  /** The host deletes the rows that the user undoes, and no others. So a transcript overrules the record of it. */
  undoesInPlace?: boolean;
  /** A cheap digest of the rows before a position, which changes if they are rewritten. */
  sealOf(path: string, end: number): number;
}

/** The ancestor that a link names. It has no `path` if its transcript no longer holds what the link needs. */
export interface Ancestor {
  id: string;
  path?: string;
  end?: number;
}

/** Hears why some sessions cannot be read. */
export type OnTrouble = (failure: Failure) => void;

/** Where a host's sessions are. */
export interface Sessions {
  /** Holds the session's id in the agent's shell. */
  variable: string;
  storage: Storage;
  /** Its rows keep naming the branch, so that the end of a transcript has the current one. */
  repeatsBranch?: boolean;
  /** The transcripts of all sessions on this machine. A store that cannot be read is reported, and hides no other. */
  list(onTrouble?: OnTrouble): string[];
  /** A session's current transcript, going by names alone. It throws a `Failure` if an unreadable store may have it. */
  find(id: string): string | undefined;
  /** The title that the user or the host gave a session. A host that repeats it is read from `start` only. */
  titleOf?(session: { id: string; path: string }, start?: number): Promise<string | undefined>;
  /** Follows a link that stands in the transcript `from`. */
  ancestor(link: Link, from: string): Promise<Ancestor>;
  /** The transcripts of a subagent, or of a team of them. */
  delegates(key: string, from: string): Promise<string[]>;
}
