import type { Extent } from "../hosts/sessions.ts";
import { BUILD } from "../model/version.ts";
import { takeBack } from "../record/take_back.ts";
import { detach, type Stored } from "../store/handoffs.ts";
import { basesLength, freshCursor, type Opening, type Progress } from "../store/progress.ts";
import { findAncestor, isIntact } from "./ancestors.ts";
import { noteOpening } from "./fold.ts";
import type { Session } from "./locate.ts";
import { readEntries } from "./read_entries.ts";

/** What a caller needs of the record. A `lean` one cannot afford to look for missing ancestors. */
export interface Needs {
  extent: Extent;
  quotes: boolean;
  lean?: boolean;
}

/** Whether the transcript is still the one that was read, at most grown. */
function continues({ path, host }: Session, { handoff, cursor }: Progress, extent: Extent): boolean {
  const { seal } = cursor;
  if (handoff.transcript_path !== path || seal?.identity !== extent.identity) return false;
  const grown = extent.size > seal.size && !extent.packed;
  if (!grown && (extent.size !== seal.size || extent.modified !== seal.modified)) return false;
  return seal.digest === host.sessions.storage.sealOf(path, Math.max(0, cursor.offset - basesLength(cursor)));
}

/** How a transcript that is no longer the one that was read stands to the record. */
async function fateOf(session: Session, stored: Stored): Promise<"same" | "shortened" | "other"> {
  const now: Opening = {};
  let sequel = false;
  await readEntries(session, {
    onEntry(entry) {
      sequel ||= entry.kind === "link" && !entry.link.compaction && !entry.link.fresh &&
        session.path !== stored.handoff.transcript_path;
      return sequel || noteOpening(now, entry);
    },
  });
  const was = stored.cursor.opening ?? {};
  if (sequel) return "other";
  if (now.compaction === was.compaction && (now.request === was.request || !was.request)) return "same";
  stored.loadStory?.();
  const isLater = stored.handoff.story.some(({ id }) => id === now.request);
  return now.compaction || !now.request || isLater ? "shortened" : "other";
}

/** Cuts a record back to the ancestors that only it still holds; undefined if it holds none that still count. */
async function backToAncestors(
  session: Session,
  stored: Stored,
  { quotes }: Needs,
): Promise<Progress | undefined> {
  const { cursor, handoff } = stored;
  if (isIntact(cursor)) return undefined;
  let isLinked = false;
  await readEntries(session, { onEntry: ({ kind }) => isLinked ||= kind === "link" });
  if (!isLinked) return undefined;

  const { bases, links, dead } = cursor;
  const offset = basesLength(cursor);
  detach(stored);
  takeBack(handoff, { start: offset, end: Infinity });
  handoff.transcript_path = session.path;
  return {
    handoff,
    cursor: freshCursor({ offset, bases, links, dead, quotes }),
    ledger: stored.ledger.before(offset),
  };
}

/** Whether the oldest ancestor was missing and is back, with all the later transcripts as they were. */
async function canRegainAncestor({ cursor: { links, bases } }: Progress): Promise<boolean> {
  const met = links.findLast(({ missing }) => missing !== undefined);
  const path = met && (await findAncestor(met)).path;
  const later = bases.slice(met?.stored ? 1 : 0);
  return !!path && path !== met.from.path && !later.some((base) => base.path === path) &&
    isIntact({ bases: later });
}

/**
 * The stored progress that a fold goes on from; undefined if it is to start anew. That is only when the
 * transcripts still hold all that the record does. Otherwise the record is the only copy, and is carried on.
 */
export async function startingPoint(
  session: Session,
  stored: Stored,
  needs: Needs,
): Promise<Progress | undefined> {
  const { cursor, handoff } = stored;
  if (handoff.host !== session.host.name) return undefined;
  const grown = continues(session, stored, needs.extent);
  if (grown && !needs.lean && await canRegainAncestor(stored)) return undefined;
  if (grown && !stored.damaged && cursor.build === BUILD && cursor.quotes === needs.quotes) return stored;
  if (!grown && session.host.sessions.storage.undoesInPlace) return backToAncestors(session, stored, needs);
  const fate = grown ? "same" : await fateOf(session, stored);
  if (fate === "other" || fate === "same" && isIntact(cursor)) return undefined;

  detach(stored);
  if (cursor.build !== BUILD) cursor.reader = undefined;
  if (!grown) {
    const length = cursor.offset - basesLength(cursor);
    cursor.bases.push({ host: handoff.host, session: session.id, path: "", length });
    Object.assign(cursor, { overlaps: true, opening: undefined });
    handoff.transcript_path = session.path;
  }
  Object.assign(cursor, { build: BUILD, quotes: needs.quotes, seal: undefined });
  return stored;
}
