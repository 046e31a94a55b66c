import type { Extent } from "../hosts/sessions.ts";
import { Failure } from "../model/failure.ts";
import { withoutQuotes } from "../record/without_quotes.ts";
import { detach, loadProgress, saveProgress, type Stored } from "../store/handoffs.ts";
import { basesLength, type Progress } from "../store/progress.ts";
import { shortlistFlag } from "../store/shortlists.ts";
import { logFault } from "../store/trace.ts";
import { followMoves, isIntact } from "./ancestors.ts";
import { readDelegates } from "./delegates.ts";
import { type FoldOptions, freshProgress } from "./fold.ts";
import { foldChain } from "./fold_chain.ts";
import type { Session } from "./locate.ts";
import { probe } from "./probe.ts";
import { startingPoint } from "./starting_point.ts";

/** A session's record, as far as there was time to read it. */
export interface Reading extends Progress {
  /** What the handoff lacks: so much of the transcript, and the transcripts of so many subagents. */
  unread: number;
  unreadAgents: number;
}

/** How to bring a record up to date. */
export interface UpdateOptions extends Omit<FoldOptions, "watch"> {
  /** Whether the record is to hold the user's words and the agent's. */
  quotes: boolean;
  /** The caller will not look at the story, so the stored one is not read. */
  lean?: boolean;
  /** The caller will load as much of the story as it needs. */
  lazy?: boolean;
}

/** Each time that a story has grown by so many bytes, its shortlist is brought up to date. */
const SHORTLIST_STEP = 250_000;

/** Runs a step on the store. A sandbox, a full disk or a closed folder costs the cache, never the answer. */
function onStore<T>(during: string, { key }: Session, step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    if (error instanceof Failure) throw error;
    logFault(error, { during, session: key });
  }
}

function load(session: Session, lean?: boolean): Stored | undefined {
  return onStore("loading the handoff", session, () => {
    const stored = session.cached ? loadProgress(session.key) : undefined;
    if (!lean) stored?.loadStory?.();
    return stored;
  });
}

function save(session: Session, progress: Progress, extent: Extent): number | undefined {
  return onStore("saving the handoff", session, () => {
    const { cursor } = progress;
    const digest = session.host.sessions.storage.sealOf(
      session.path,
      Math.max(0, cursor.offset - basesLength(cursor)),
    );
    cursor.seal = { identity: extent.identity, size: extent.size, modified: extent.modified, digest };
    return saveProgress(session.key, progress);
  });
}

/** Takes the user's words and the agent's out of a session's stored record, whatever has become of its transcript. Says whether it had them. */
export function dropQuotes(session: Session): boolean {
  const stored = load(session, true);
  if (!stored?.cursor.quotes) return false;
  onStore("saving the handoff", session, () => {
    detach(stored);
    shortlistFlag(session.key).clear();
    // What the reader and the fold had put away may be words too, and it cannot go on without them.
    const cursor = { ...stored.cursor, quotes: false, reader: undefined, memo: undefined, build: "" };
    saveProgress(session.key, { ...stored, handoff: withoutQuotes(stored.handoff), cursor });
  });
  return true;
}

/** From disk to handoff: loads the stored record, decides where to start, folds the rest, and saves it. */
export async function updateRecord(session: Session, options: UpdateOptions): Promise<Reading> {
  const { quotes, lean, lazy, deadline } = options;
  const stored = load(session, lean || lazy);
  if (stored && !lean) await followMoves(stored.cursor);
  const extent = session.host.sessions.storage.extentOf(session.path);
  if (!extent) {
    if (!stored) throw new Failure(`the transcript '${session.path}' is gone (try: prep-compact sessions)`);
    return {
      ...stored,
      handoff: quotes ? stored.handoff : withoutQuotes(stored.handoff),
      unread: 0,
      unreadAgents: 0,
    };
  }

  const fresh = freshProgress(session, { quotes });
  const from = stored && await startingPoint(session, stored, { extent, quotes, lean }) || fresh;
  const { offset, seal, memo } = from.cursor;
  const due = memo?.delegates?.length;
  const { progress, done } = await foldChain(session, { ...options, from }).catch((error) => {
    if (from === fresh || !isIntact(from.cursor)) throw error;
    // A record may be damaged in a way that its shape does not show.
    logFault(error, { during: "going on from the handoff", session: session.key });
    return foldChain(session, { ...options, from: fresh });
  });
  const { cursor } = progress;
  const unreadAgents = done ? await readDelegates(session, progress, { deadline, running: false }) : 0;
  if (!quotes) progress.handoff = withoutQuotes(progress.handoff);

  const resumed = progress === stored && seal !== undefined;
  const changed = !resumed || cursor.offset !== offset || cursor.memo?.delegates?.length !== due;
  // A file that is no transcript, or not one yet, must not take a good record's place.
  if (
    session.cached && !session.readOnly && !extent.unsettled && changed &&
    (resumed || await probe(session.path, session.host))
  ) {
    const bytes = save(session, progress, extent) ?? 0;
    if (!lazy && Math.floor(bytes / SHORTLIST_STEP) > Math.floor(cursor.saved.bytes / SHORTLIST_STEP)) {
      (await import("./shortlist.ts")).abridgeStored(session, progress, deadline);
    }
  }
  const unread = done ? 0 : Math.max(1, basesLength(cursor) + extent.size - cursor.offset);
  return Object.assign(progress, { unread, unreadAgents });
}
