import { Failure } from "../model/failure.ts";
import type { Handoff, Line } from "../model/handoff.ts";
import { asRow, asText, parseRow, parseRows, type Row } from "../model/json.ts";
import { emptyHandoff } from "../record/empty_handoff.ts";
import { Ledger } from "../record/ledger.ts";
import { bytesAt, NEWLINE } from "../sys/chunks.ts";
import { reachableStat, readText, remove, writeAt, writeAtomic } from "../sys/files.ts";
import { fromFormat1 } from "./format_1.ts";
import { recordFolder, recordPaths } from "./paths.ts";
import { type Cursor, freshCursor, type Progress } from "./progress.ts";

/** The layout of a stored handoff. A key that is new to the state needs no new format: it starts out empty. */
const FORMAT = 2;

/** A session's stored progress. It is `damaged` if its story or its ledger is not as its state says. */
export type Stored = Progress & { damaged?: boolean };

/** Whether each key has the type that it has in a blank. The full schema would cost a hook a millisecond. */
function isShapedLike(value: Row, blank: object): boolean {
  return Object.entries(blank).every(([key, part]) =>
    part === null ||
    (Array.isArray(part)
      ? Array.isArray(value[key])
      : typeof part === "object"
      ? isShapedLike(asRow(value[key]), part)
      : typeof value[key] === typeof part)
  );
}

function rangeOf(path: string, { start = 0, end }: { start?: number; end: number }): Buffer {
  return end > 0 && reachableStat(path)?.isFile() ? bytesAt(path, { start, end }) : Buffer.alloc(0);
}

/** A session's stored progress, with its story and its ledger left on disk until they are asked for. */
export function loadProgress(key: string): Stored | undefined {
  const paths = recordPaths(key, recordFolder(key));
  const file = parseRow(readText(paths.state) ?? "{}") ?? {};
  const { format, cursor: savedCursor, ...state } = "fold" in file ? fromFormat1(file) : file;
  if (Number(format) > FORMAT) {
    throw new Failure(`${paths.state} was written by a later release (upgrade prep-compact)`);
  }
  const blank = emptyHandoff({ host: "", session_id: "", transcript_path: "" });
  const filled = { ...blank, ...state };
  if (!state.host || !isShapedLike(filled, blank) || !isShapedLike(asRow(savedCursor), freshCursor())) return;

  const [handoff, cursor] = [filled as Handoff, savedCursor as Cursor];
  const { ledger: numbers, bytes, lines } = cursor.saved;
  const storyEnds = bytes === 0 || rangeOf(paths.story, { start: bytes - 1, end: bytes })[0] === NEWLINE;
  const stored: Stored = {
    handoff,
    cursor,
    damaged: !storyEnds || (reachableStat(paths.ledger)?.size ?? 0) < numbers * 8,
    ledger: new Ledger(() => {
      const copy = new Uint8Array(rangeOf(paths.ledger, { end: numbers * 8 }));
      return new Float64Array(copy.buffer, 0, copy.length >> 4 << 1);
    }),
    loadStory() {
      const story = storedLines(key, { end: bytes });
      stored.loadStory = undefined;
      stored.damaged ||= story.length !== lines;
      handoff.story = [...story, ...handoff.story];
    },
  };
  return stored;
}

/** The lines in some bytes of a session's stored story. */
export function storedLines(key: string, range: { start?: number; end: number }): Line[] {
  return parseRows(rangeOf(recordPaths(key, recordFolder(key)).story, range).toString("utf8")).filter(isLine);
}

function isLine(row: Row): row is Row & Line {
  return typeof row.who === "string" && typeof row.text === "string" && typeof row.id === "string";
}

/** Where a stored handoff says that its session is. */
export function storedSession(key: string): { host: string; path: string } | undefined {
  const { state } = recordPaths(key, recordFolder(key));
  // These keys come first, and the rest can be megabytes.
  const opening = rangeOf(state, { end: 8192 }).toString("utf8");
  const head = parseRow(`${opening.slice(0, opening.indexOf(',"cwd":'))}}`);
  return head && { host: asText(head.host), path: asText(head.transcript_path) };
}

/** Has the next save write the whole story and ledger anew, as after lines were taken out of them. */
export function detach(progress: Progress): void {
  progress.loadStory?.();
  progress.ledger = progress.ledger.before(Infinity);
  progress.cursor.saved = freshCursor().saved;
}

/** Adds to a file that only grows. Returns its new size. */
function extend(path: string, { offset, bytes }: { offset: number; bytes: Uint8Array }): number {
  if (offset > 0 && bytes.length > 0) writeAt(path, { offset, bytes });
  else if (bytes.length > 0) writeAtomic(path, bytes);
  else if (offset === 0 && reachableStat(path)) remove(path);
  return offset + bytes.length;
}

/**
 * Stores progress. The story and the ledger follow from the transcript alone, so hooks that race write
 * the same bytes to the same place, and the state, renamed last, says how much of them counts. Returns
 * the story's new size.
 */
export function saveProgress(key: string, { handoff, cursor, ledger, loadStory }: Progress): number {
  const paths = recordPaths(key, recordFolder(key));
  const { story, ...state } = handoff;
  const before = cursor.saved;
  const lines = loadStory ? story : story.slice(before.lines);
  const text = lines.map((line) => `${JSON.stringify(line)}\n`).join("");
  const numbers = new Uint8Array(Float64Array.from(ledger.added).buffer);
  const saved = {
    ledger: extend(paths.ledger, { offset: before.ledger * 8, bytes: numbers }) / 8,
    bytes: extend(paths.story, { offset: before.bytes, bytes: Buffer.from(text) }),
    lines: before.lines + lines.length,
  };
  writeAtomic(paths.state, JSON.stringify({ format: FORMAT, ...state, cursor: { ...cursor, saved } }));
  return saved.bytes;
}
