import type { Emit, Usage } from "../model/event.ts";
import type { CompactionPath } from "../model/gate.ts";
import type { HostName } from "../model/handoff.ts";
import type { Entry } from "../model/item.ts";
import type { Row } from "../model/json.ts";
import type { Ledger } from "../record/ledger.ts";
import type { Setup } from "./setup.ts";

/** Turns a transcript's rows into events, and can be put away between two rows. */
export interface EventReader {
  read(row: Row, offset: number): void;
  /** What it needs to go on later: bounded and redacted, and without the user's words unless `quotes`. */
  save(options: { quotes: boolean }): unknown;
}

/** What a reader is started with. */
export interface ReaderSetup {
  emit: Emit;
  ledger: Ledger;
  saved?: unknown;
}

/** One of the host's own units of history, which it keeps or drops as a whole. */
export interface Message {
  entries: Entry[];
  /** The host's id for it. */
  key?: string;
  /** The host's own form, after the reasoning that belongs to it. */
  native?: Row[];
  /** Whether the host has hung an old brief on it, which would stay if the message were kept as it is. */
  burdened?: boolean;
  /** Typed mid-turn, and hung on the message before it. */
  attached?: boolean;
}

/** Follows what the model sees, row by row and through compactions. */
export interface History {
  add(row: Row): void;
  messages: Message[];
  /** The host's id for the latest compaction. */
  boundary?: string;
  /** How the latest compaction was made. */
  path?: CompactionPath;
}

/** Where a transcript's history begins: in the first `end` bytes of another session's file. */
export interface Base {
  id: string;
  end: number;
}

/** What the first rows of a transcript say about it. */
export interface Head {
  id?: string;
  base?: Base;
  subagent?: boolean;
  modelProvider?: string;
  /** Whether later rows can add nothing. */
  complete?: boolean;
}

/** What is known about when a session will compact. */
export interface PointFacts extends Partial<Usage> {
  /** The context's size at this model's latest automatic compaction. */
  observed?: number;
}

/** All that differs between Claude Code and Codex when reading a session and answering a hook. */
export interface Host {
  name: HostName;
  title: string;
  /** Holds the session's id in the agent's shell. */
  sessionVariable: string;
  /** What the user types to run a skill. */
  skillSigil: string;
  /** Whether `/compact` takes instructions, from the user or from a hook. */
  steerable: boolean;
  /** How many hooks may deliver a brief, and the UTF-16 units that each carries. */
  delivery: { parts: number; partSize: number };
  /** How long the transcript may lag behind the hooks. */
  lagMs: number;
  /** Whether the brief of a compaction may be due at a later start of the session, and be asked for twice. */
  restoresLate: boolean;
  /** How this session's next compaction will go, as seen from the PreCompact hook. */
  nextCompaction(head: Head): Promise<{ path: CompactionPath; resets: boolean }>;
  home(): string;
  /** Loaded on demand, so that hooks carry none of it. */
  setup(): Promise<Setup>;
  recognises(row: Row): boolean;
  /** Whether a line opens like a kind of row that yields no event, and so need not be parsed. */
  isBookkeeping(line: string): boolean;
  readHead(head: Head, row: Row, path: string): void;
  reader(setup: ReaderSetup): EventReader;
  /** A row's reading of the gauge. A compaction voids all earlier ones. */
  gaugeOf(row: Row): Usage | "compacted" | undefined;
  /** Every row that `gaugeOf` calls a compaction holds this text, and every one with a reading that. */
  marks: { compaction: string; usage: string };
  compactionPoint(facts: PointFacts): Promise<number>;
  /** The transcripts of all sessions on this machine. */
  transcripts(): string[];
  /** A session's current transcript, going by file names. */
  find(id: string): string | undefined;
  /** Where the file of a base, or of a subagent, may be. */
  relatives(path: string, key: string): string[];
  entriesOf(row: Row): Entry[];
  isModelOutput(row: Row): boolean;
  history(): History;
  /** The PreCompact output that stops the compaction. */
  refusal(reason: string): Row;
}
