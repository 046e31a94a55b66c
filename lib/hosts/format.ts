import type { Emit, Usage } from "../model/entry.ts";
import type { Row } from "../model/json.ts";
import type { Ledger } from "../record/ledger.ts";

/** Turns a transcript's rows into entries, and can be put away between two rows. */
export interface Reader {
  read(row: Row, position: number): void;
  /** What it needs to go on later: bounded and redacted, and without anyone's words unless `quotes`. */
  save(options: { quotes: boolean }): unknown;
}

/** What a reader is started with. */
export interface ReaderSetup {
  emit: Emit;
  ledger: Ledger;
  saved?: unknown;
  /** The caller wants all that the model sees. Otherwise a reader may spare the texts that no record keeps. */
  whole?: boolean;
  /** The rows ahead may begin with some that were read before, which are then passed over. */
  overlaps?: boolean;
  /** Most rows are missing, so a reader had better say too much than too little. */
  sparse?: boolean;
}

/** What the first rows of a transcript say about it. */
export interface Head {
  id?: string;
  subagent?: boolean;
}

/** How a host writes its transcripts. */
export interface Format {
  /** What a row says about its transcript; undefined if it is not this host's. */
  headOf(row: Row, path: string): Head | undefined;
  /** Whether a line opens like a kind of row that adds nothing to a record, and so need not be parsed. */
  isBookkeeping(line: string): boolean;
  /** When a row was written, in ISO 8601; empty if it does not say. */
  timeOf(row: Row): string;
  /** The session from which a fork has copied a row. */
  copiedFrom?(row: Row): string | undefined;
  reader(setup: ReaderSetup): Reader;
  /** A row's reading of the gauge. A compaction voids all earlier ones. */
  gaugeOf(row: Row): Usage | "compacted" | undefined;
  /** Every row that `gaugeOf` calls a compaction holds this text, and every one with a reading that. */
  marks: { compaction: string; usage: string };
}
