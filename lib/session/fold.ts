import type { Entry, Link } from "../model/entry.ts";
import type { Handoff } from "../model/handoff.ts";
import { emptyHandoff } from "../record/empty_handoff.ts";
import { Ledger } from "../record/ledger.ts";
import { Recorder } from "../record/recorder.ts";
import {
  basesLength,
  type Cursor,
  type Followed,
  freshCursor,
  type Opening,
  type Progress,
} from "../store/progress.ts";
import { idOf } from "../text/id_of.ts";
import type { Session } from "./locate.ts";
import { readEntries, segmentAt, spanTest } from "./read_entries.ts";

/** How far to fold, and who watches. */
export interface FoldOptions {
  /** The time, as `Date.now()` counts it, at which to stop and keep what has been read. */
  deadline?: number;
  /** A position in the session's own transcript to stop at. */
  until?: number;
  /** Sees each entry before it is applied. After a link or a rewind the entries start again, with a new handoff. */
  watch?(entry: Entry, handoff: Handoff): void;
}

/** How a pass ended: at the end, at the deadline, at a link that is new, or at a rewind if it was to stop there. */
export type PassEnd = { why: "end" | "deadline" | "rewind" } | { why: "link"; met: Followed };

/** The progress of a session of which nothing has been folded. */
export function freshProgress({ host, id, path }: Session, known: Partial<Cursor> = {}): Progress {
  const handoff = emptyHandoff({ host: host.name, session_id: id, transcript_path: path });
  return { handoff, cursor: freshCursor(known), ledger: new Ledger() };
}

/** Notes how a transcript begins. Returns whether that is now known. */
export function noteOpening(opening: Opening, entry: Entry): boolean {
  if (opening.request) return true;
  if (entry.kind === "compaction") opening.compaction ??= entry.id.slice(0, 80);
  if (entry.kind === "user" && !entry.copy) opening.request = idOf(entry);
  return opening.request !== undefined;
}

const sameLink = (a: Link, b: Link): boolean =>
  a.id === b.id && (a.fresh && b.fresh || a.end === b.end && a.compaction === b.compaction);

/**
 * One pass: applies the rows after the cursor. It notes rewinds without acting on them. A record that cannot
 * be folded anew is irreplaceable: it follows no new link, and stops at each rewind.
 */
export async function foldPass(
  session: Session,
  { handoff, cursor, ledger }: Progress,
  { deadline = Infinity, until, watch, isIrreplaceable }: FoldOptions & { isIrreplaceable(): boolean },
): Promise<PassEnd> {
  const chain = { ...session, bases: cursor.bases };
  const recorder = new Recorder(handoff, cursor.memo);
  const isDead = spanTest(cursor.dead);
  const knownRewinds = new Set(cursor.dead.map(({ end }) => end));
  const own = basesLength(cursor);
  const opening = cursor.opening ??= {};
  let stop: PassEnd | undefined;

  const read = await readEntries(chain, {
    start: cursor.offset,
    end: own + (until ?? Infinity),
    ledger,
    saved: cursor.reader,
    overlaps: cursor.overlaps,
    onBroken: () => void handoff.skipped_lines++,
    shouldStop: () => Date.now() > deadline,
    onEntry(entry, { at }) {
      if (at >= own) noteOpening(opening, entry);
      if (entry.kind === "rewind" && !knownRewinds.has(at)) {
        cursor.rewound.push({ start: entry.to, end: at });
        if (isIrreplaceable()) stop = { why: "rewind" };
      }
      // An agent that ended in a rewound branch has ended all the same.
      if (isDead(at) && entry.kind !== "work_ended") return;
      if (
        entry.kind === "link" && !cursor.links.some(({ link }) => sameLink(link, entry.link)) &&
        !isIrreplaceable()
      ) {
        const { host, path } = segmentAt(chain, at);
        stop = { why: "link", met: { link: entry.link, from: { host: host.name, path } } };
      }
      if (entry.kind === "compaction") recorder.settle();
      watch?.(entry, handoff);
      recorder.apply(entry, at);
      return stop !== undefined;
    },
  });
  recorder.settle();
  Object.assign(cursor, { offset: read.offset, reader: read.save(cursor), memo: recorder.memo });
  if (read.done) cursor.overlaps = undefined;
  return stop ?? { why: read.done ? "end" : "deadline" };
}
