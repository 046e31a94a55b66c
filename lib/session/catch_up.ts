import type { Stats } from "node:fs";
import { Failure } from "../model/failure.ts";
import type { Handoff } from "../model/handoff.ts";
import type { Settings } from "../model/settings.ts";
import { nextTurn } from "../record/conversation.ts";
import { Ledger } from "../record/ledger.ts";
import { withoutQuotes } from "../record/without_quotes.ts";
import {
  type Cursor,
  hasLedger,
  loadProgress,
  type Progress,
  saveProgress,
  storedSession,
} from "../store/handoffs.ts";
import { logFault } from "../store/trace.ts";
import { bytesAt, isCompressed } from "../sys/chunks.ts";
import { statOf } from "../sys/files.ts";
import { hash } from "../text/hash.ts";
import { sum } from "../text/measure.ts";
import type { Session } from "./locate.ts";
import { addRunningAgents, fold, readAfresh, replay, type ReplayOptions } from "./replay.ts";
import { probe } from "./transcript.ts";

/** A session's record, as far as there was time to read it. */
export interface Reading {
  handoff: Handoff;
  cursor: Cursor;
  /** How many bytes of the transcript the handoff lacks. */
  unread: number;
}

type CatchUp = Pick<ReplayOptions, "deadline" | "until"> & {
  settings: Settings;
  /** The caller will not look at the requests, so the stored ones need not be parsed. */
  lean?: boolean;
};

const SEAL_BYTES = 256;
const LATEST_BYTES = 16 * 1024 * 1024;

/** The offset at which a chain's last file begins. */
export function basesLength({ bases }: Cursor): number {
  return sum(bases, ({ length }) => length);
}

/** A digest of the transcript's first bytes and of those just before the cursor. */
function edgesOf(path: string, cursor: Cursor): number {
  const end = Math.max(0, cursor.offset - basesLength(cursor));
  const ranges = [{ start: 0, end: Math.min(end, SEAL_BYTES) }, {
    start: Math.max(0, end - SEAL_BYTES),
    end,
  }];
  return isCompressed(path)
    ? 0
    : hash(ranges.map((range) => bytesAt(path, range).toString("latin1")).join(""));
}

/** Whether the transcript is still the one that was read, at most grown. */
function continues({ path, key, host }: Session, { handoff, cursor }: Progress, stat: Stats): boolean {
  const { seal } = cursor;
  if (!seal || handoff.transcript_path !== path || handoff.host !== host.name || seal.inode !== stat.ino) {
    return false;
  }
  const grown = stat.size > seal.size && !isCompressed(path);
  if (!grown && (stat.size !== seal.size || stat.mtimeMs !== seal.modified)) return false;
  return seal.digest === edgesOf(path, cursor) && hasLedger(key, cursor) &&
    cursor.bases.every(({ path }) => statOf(path));
}

function transcriptStat({ path }: Session): Stats | undefined {
  const stat = statOf(path);
  return stat?.isFile() ? stat : undefined;
}

function unreadOf({ cursor, done }: Progress & { done: boolean }, stat: Stats): number {
  return done ? 0 : Math.max(1, basesLength(cursor) + stat.size - cursor.offset);
}

/** What is stored of a session whose transcript is gone. */
function leftOver({ key, path, cached }: Session): Reading {
  const stored = cached ? loadProgress(key, { folder: storedSession(key)?.folder }) : undefined;
  if (!stored) throw new Failure(`the transcript '${path}' is gone (try: prep-compact sessions)`);
  return { ...stored, unread: 0 };
}

/** Brings the stored handoff up to date. Without user quotes, what it returns lacks them too. */
export async function refresh(
  session: Session,
  { settings, deadline, until, lean }: CatchUp,
): Promise<Reading> {
  const stat = transcriptStat(session);
  if (!stat) return leftOver(session);
  const quotes = settings.user_quotes;
  const options = { deadline, until, quotes };
  let start = -1;
  const resume = async (): Promise<Progress & { done: boolean } | undefined> => {
    const stored = session.cached ? loadProgress(session.key, { lean }) : undefined;
    if (!stored || stored.cursor.quotes !== quotes || !continues(session, stored, stat)) return undefined;
    if (stored.cursor.offset > (until ?? Infinity)) return undefined;
    const offset = stored.cursor.offset;
    const resumed = await replay(session, stored, options);
    if (resumed.cursor === stored.cursor) start = offset;
    return resumed;
  };
  // A cache that is damaged in a way that its shape does not show is no reason to fail.
  const progress = await resume().catch(() => undefined) ?? await readAfresh(session, options);

  const { cursor } = progress;
  if (!quotes) progress.handoff = withoutQuotes(progress.handoff);
  // A file that is no transcript, or not one yet, must not take a good record's place.
  const saves = session.cached && !session.readOnly && cursor.offset !== start;
  if (saves && (start > 0 || (await probe(session.path))?.host === session.host)) {
    cursor.quotes = quotes;
    cursor.seal = {
      inode: stat.ino,
      size: stat.size,
      modified: stat.mtimeMs,
      digest: edgesOf(session.path, cursor),
    };
    try {
      saveProgress(session.key, progress);
    } catch (error) {
      // A sandbox or a full disk costs the cache, never the answer.
      logFault(error, { during: "saving the handoff", session: session.key });
    }
  }
  return { handoff: progress.handoff, cursor, unread: unreadOf(progress, stat) };
}

/**
 * The whole record, with the user's words and with what running subagents have changed so far. If
 * the deadline comes first, the end of the transcript is added, and the gap is counted as unread.
 */
export async function catchUp(session: Session, options: CatchUp): Promise<Reading> {
  const { settings, deadline = Infinity } = options;
  const source = { ...session, cached: session.cached && (settings.user_quotes || !transcriptStat(session)) };
  const reading = await refresh(source, { ...options, settings: { ...settings, user_quotes: true } });
  if (reading.unread > 0 && !isCompressed(session.path)) return withLatest(session, reading);
  await addRunningAgents(session, reading, deadline);
  return reading;
}

async function withLatest(session: Session, reading: Reading): Promise<Reading> {
  const { handoff, cursor } = reading;
  const unread = Math.max(0, reading.unread - LATEST_BYTES);
  if (unread > 0) {
    // Whatever was open before the gap has most likely been closed in it.
    Object.assign(handoff, {
      todos: [],
      agents: [],
      background: [],
      checks: [],
      waiting: [],
      plan: null,
      tokens: null,
    });
    handoff.turn = nextTurn(handoff, "ended");
    Object.assign(cursor, { offset: cursor.offset + unread, reader: undefined, memo: undefined });
  }
  await fold(session, { handoff, cursor, ledger: new Ledger() }, {});
  return { handoff, cursor, unread };
}
