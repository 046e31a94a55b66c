import type { Event } from "../model/event.ts";
import type { Handoff } from "../model/handoff.ts";
import { Ledger } from "../record/ledger.ts";
import { emptyHandoff, Recorder } from "../record/recorder.ts";
import { type Cursor, freshCursor, type Progress } from "../store/handoffs.ts";
import type { ByteRange } from "../sys/chunks.ts";
import { readRows } from "../sys/read_rows.ts";
import type { Session } from "./locate.ts";
import { chainOf, findRelative, readChain } from "./transcript.ts";

/** How far to read, and who watches. */
export interface ReplayOptions {
  /** The time, as `Date.now()` counts it, at which to stop and keep what has been read. */
  deadline?: number;
  /** An offset to stop at. */
  until?: number;
  /** Whether the reader's saved state may hold the user's words. */
  quotes?: boolean;
  /** Sees each event before it is applied. After a rewind the events start again, with a new handoff. */
  watch?(event: Event, handoff: Handoff): void;
}

/** The progress of a session of which nothing has been read. */
function freshProgress({ host, id, path }: Session, known: Partial<Cursor>): Progress {
  const handoff = emptyHandoff({ host: host.name, session_id: id, transcript_path: path });
  return { handoff, cursor: freshCursor(known), ledger: new Ledger() };
}

/** Tells whether each of a rising series of offsets lies in one of some ranges. */
export function rangeTest(ranges: readonly ByteRange[]): (offset: number) => boolean {
  const sorted = ranges.toSorted((a, b) => a.start - b.start);
  let next = 0;
  return (offset) => {
    while (next < sorted.length && sorted[next]!.end <= offset) next++;
    return next < sorted.length && sorted[next]!.start <= offset;
  };
}

/**
 * Folds the rest of a transcript into some progress. A rewind cannot be undone in a fold, so one
 * pass finds them all and a second leaves them out.
 */
export async function replay(
  session: Session,
  progress: Progress,
  options: ReplayOptions = {},
): Promise<Progress & { done: boolean }> {
  const done = await fold(session, progress, options);
  const { bases, missingBase, dead, rewound } = progress.cursor;
  if (!done || rewound.length === 0) return { ...progress, done };
  return replay(
    session,
    freshProgress(session, { bases, missingBase, dead: [...dead, ...rewound] }),
    options,
  );
}

/** Folds a whole session, from the start of its first file. */
export async function readAfresh(
  session: Session,
  options: ReplayOptions,
): Promise<Progress & { done: boolean }> {
  return replay(session, freshProgress(session, await chainOf(session.host, session.path)), options);
}

/** One pass: applies the rows after the cursor, and notes rewinds without acting on them. */
export async function fold(session: Session, progress: Progress, options: ReplayOptions): Promise<boolean> {
  const { handoff, cursor, ledger } = progress;
  const { deadline = Infinity, until, quotes = true, watch } = options;
  const recorder = new Recorder(handoff, cursor.memo);
  const isDead = rangeTest(cursor.dead);
  const knownRewinds = new Set(cursor.dead.map(({ end }) => end));
  let offset = cursor.offset;

  const emit = (event: Event): void => {
    if (event.kind === "rewind") {
      if (!knownRewinds.has(offset)) cursor.rewound.push({ start: event.to, end: offset });
      return;
    }
    // An agent that ended in a rewound branch has ended all the same.
    if (isDead(offset) && event.kind !== "work_ended") return;
    if (event.kind === "compaction") {
      recorder.settle();
      cursor.windows.push({ start: event.from, end: offset });
    }
    watch?.(event, handoff);
    recorder.apply(event);
  };
  const reader = session.host.reader({ emit, ledger, saved: cursor.reader });
  const read = await readChain({ path: session.path, bases: cursor.bases }, {
    start: cursor.offset,
    end: until,
    wanted: (line) => !(session.host.isBookkeeping(line) && line.endsWith("}")),
    onRow: (row, at) => reader.read(row, offset = at),
    onBroken: () => void handoff.skipped_lines++,
    shouldStop: () => Date.now() > deadline,
  });
  recorder.settle();
  cursor.offset = read.offset;
  cursor.reader = reader.save({ quotes });
  cursor.memo = recorder.memo;
  if (cursor.rewound.length === 0) await readDelegates(session, recorder, { deadline, running: false });
  return read.done;
}

/** Adds the files that running subagents have changed so far. That is never stored: they may change more. */
export function addRunningAgents(
  session: Session,
  { handoff, cursor }: Omit<Progress, "ledger">,
  deadline = Infinity,
): Promise<void> {
  return readDelegates(session, new Recorder(handoff, cursor.memo), { deadline, running: true });
}

/** Adds the files that subagents changed, from their own transcripts: those that have ended, or those that run. */
async function readDelegates(
  { host, path }: Session,
  recorder: Recorder,
  { deadline, running }: { deadline: number; running: boolean },
): Promise<void> {
  const { memo, handoff } = recorder;
  const due = memo.delegates.filter(({ step }) => (step === undefined) === running);
  for (const delegate of due.sort((a, b) => (a.step ?? 0) - (b.step ?? 0))) {
    if (Date.now() > deadline) return;
    const file = await findRelative(host, { path, id: delegate.key });
    if (!running) memo.delegates.splice(memo.delegates.indexOf(delegate), 1);
    if (!file) continue;
    const emit = (event: Event): void => {
      const changed = event.kind === "agent_file" || event.kind === "file" && event.action !== "read";
      if (changed) recorder.addAgentFile(event.path, delegate.step ?? handoff.steps + 1);
    };
    const reader = host.reader({ emit, ledger: new Ledger() });
    // A subagent's damaged transcript costs its own files, not its parent's record.
    await readRows(file, {
      onRow: (row, at) => reader.read(row, at),
      shouldStop: () => Date.now() > deadline,
    })
      .catch(() => undefined);
  }
}
