import { closeSync, constants, openSync, writeSync } from "node:fs";
import type { Handoff } from "../model/handoff.ts";
import { asList, asNumber, asRow, asText, parseRow, type Row } from "../model/json.ts";
import { Ledger } from "../record/ledger.ts";
import { emptyHandoff } from "../record/recorder.ts";
import type { Memo } from "../record/work.ts";
import { type ByteRange, bytesAt } from "../sys/chunks.ts";
import { inFolder, readBytes, statOf, writeAtomic } from "../sys/files.ts";
import { allFolders, handoffPath, ledgerPath } from "./paths.ts";

/** Raised whenever the fold changes what it makes of a transcript, so that older caches are read again. */
const FOLD_VERSION = 1;

// The requests, most of a long session's handoff, stand last and on a line of their own.
const OPEN_REQUESTS = ',\n"requests":[';
const CLOSE = "]}\n";

/** Where the reading of a transcript stands. Offsets run through its whole chain of files. */
export interface Cursor {
  offset: number;
  /** The earlier files of the chain, oldest first, each with the bytes of it that count. */
  bases: { path: string; length: number }[];
  /** The id of an earlier file that could not be found. */
  missingBase?: string;
  /** Ranges that a rewind took back. */
  dead: ByteRange[];
  /** Such ranges that are still folded in. */
  rewound: ByteRange[];
  /** For each compaction: from the oldest line that it kept, to its own line. */
  windows: ByteRange[];
  reader?: unknown;
  memo?: Memo;
  /** How many numbers of the ledger are on disk. */
  ledger: number;
  /** What the transcript looked like, to notice when it is replaced. */
  seal?: { inode: number; size: number; modified: number; digest: number };
  /** Whether the handoff has the user's words. */
  quotes: boolean;
}

/** A handoff with all that is needed to take it further. */
export interface Progress {
  handoff: Handoff;
  cursor: Cursor;
  ledger: Ledger;
  /** The requests that were on disk, as they stand there. They never change, so they are not encoded again. */
  stored?: { count: number; bytes: Uint8Array };
}

/** Whether each key has the type that it has in a blank. The full schema would cost a hook a millisecond. */
function isShapedLike(value: Row, blank: object): boolean {
  return Object.entries(blank).every(([key, part]) =>
    key in value &&
    (part === null ||
      (Array.isArray(part)
        ? Array.isArray(value[key])
        : typeof part === "object"
        ? isShapedLike(asRow(value[key]), part)
        : typeof value[key] === typeof part))
  );
}

/** The reading of a transcript from its start. */
export function freshCursor(known: Partial<Cursor> = {}): Cursor {
  return { offset: 0, bases: [], dead: [], rewound: [], windows: [], ledger: 0, quotes: true, ...known };
}

/**
 * A session's cached progress. Anything unreadable counts as absent: the transcript has it all. With
 * `lean`, the stored requests are left as holes in the list, for a caller that will not look at them.
 */
export function loadProgress(
  key: string,
  { folder, lean }: { folder?: string; lean?: boolean } = {},
): Progress | undefined {
  const file = readBytes(handoffPath(key, folder));
  const split = file?.indexOf(OPEN_REQUESTS) ?? -1;
  if (!file || split === -1 || file.toString("utf8", file.length - CLOSE.length) !== CLOSE) return undefined;
  const bytes = file.subarray(split + OPEN_REQUESTS.length, -CLOSE.length);
  const { cursor: saved, fold, request_count, ...rest } =
    parseRow(lean ? `${file.toString("utf8", 0, split)}}` : file.toString("utf8")) ?? {};
  const count = asNumber(request_count);
  const handoff: Row = lean ? { ...rest, requests: new Array(count) } : rest;
  const blank = emptyHandoff({ host: "claude", session_id: "", transcript_path: "" });
  if (fold !== FOLD_VERSION || !isShapedLike(handoff, blank) || !isShapedLike(asRow(saved), freshCursor())) {
    return;
  }
  if (asList(handoff.requests).length !== count) return;
  const cursor = saved as Cursor;
  const load = (): Float64Array => {
    const bytes = cursor.ledger ? bytesAt(ledgerPath(key), { start: 0, end: cursor.ledger * 8 }) : [];
    return new Float64Array(new Uint8Array(bytes).buffer);
  };
  return { handoff: handoff as Handoff, cursor, ledger: new Ledger(load), stored: { count, bytes } };
}

/** Whether the ledger that a cursor counts on is still there. */
export function hasLedger(key: string, cursor: Cursor): boolean {
  return (statOf(ledgerPath(key))?.size ?? 0) >= cursor.ledger * 8;
}

/** Where a stored handoff says that its session is, in whichever folder it lies. */
export function storedSession(key: string): { host: string; path: string; folder: string } | undefined {
  for (const folder of allFolders()) {
    const path = handoffPath(key, folder);
    if (!statOf(path)?.isFile()) continue;
    // These keys come first, and the rest can be megabytes.
    const opening = bytesAt(path, { start: 0, end: 8192 }).toString("utf8");
    const head = parseRow(`${opening.slice(0, opening.indexOf(',"cwd":'))}}`);
    if (head) return { host: asText(head.host), path: asText(head.transcript_path), folder };
  }
}

/**
 * Stores progress. The ledger's content follows from the transcript alone, so hooks that race write
 * the same bytes to the same place, and the handoff, renamed last, says how much of it counts.
 */
export function saveProgress(key: string, { handoff, cursor, ledger, stored }: Progress): void {
  if (ledger.added.length > 0) {
    const path = ledgerPath(key);
    const file = inFolder(path, () => openSync(path, constants.O_WRONLY | constants.O_CREAT, 0o600));
    try {
      const bytes = new Uint8Array(Float64Array.from(ledger.added).buffer);
      for (let done = 0; done < bytes.length;) {
        done += writeSync(file, bytes, done, bytes.length - done, cursor.ledger * 8 + done);
      }
    } finally {
      closeSync(file);
    }
  }
  const saved = { ...cursor, ledger: cursor.ledger + ledger.added.length };
  const { requests, ...rest } = handoff;
  const opening = JSON.stringify({
    ...rest,
    fold: FOLD_VERSION,
    cursor: saved,
    request_count: requests.length,
  });
  const added = JSON.stringify(requests.slice(stored?.count ?? 0)).slice(1, -1);
  const comma = added && stored?.count ? "," : "";
  writeAtomic(handoffPath(key), [
    opening.slice(0, -1) + OPEN_REQUESTS,
    stored?.bytes ?? "",
    comma + added + CLOSE,
  ]);
}
