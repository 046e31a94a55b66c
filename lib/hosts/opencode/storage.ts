import { Failure } from "../../model/failure.ts";
import { asNumber, asRow, asText, jsonText, parseRow, type Row } from "../../model/json.ts";
import { hash } from "../../text/hash.ts";
import type { Extent, Storage } from "../sessions.ts";
import { exportedAt } from "./exported.ts";
import { isPending, messageIn } from "./messages.ts";
import { addressIn, transcriptAt } from "./tables.ts";

/** The index of the message at which a reading starts, and its direction. */
export interface Course {
  first: number;
  backward?: boolean;
}

/** A session, from the database or from an export. */
export interface Transcript {
  info: Row;
  /** How many messages it has, less those that the user has reverted: the next prompt deletes them. */
  length: number;
  /** The JSON of each, as far as the caller goes on. */
  lines(course: Course): Iterable<string>;
}

const PAGE = 32;
/** The least number of messages in a seal. */
const SEALED = 4;

function open(path: string): Transcript | undefined {
  const address = addressIn(path);
  return address ? transcriptAt(address) : exportedAt(path);
}

/** The messages before an index, newest first. */
export function* messagesBefore({ lines }: Transcript, end: number): Iterable<Row> {
  for (const line of lines({ first: end - 1, backward: true })) yield messageIn(parseRow(line) ?? {});
}

/** A transcript's size, less the rows at its end that the host has yet to fill. */
function measure(transcript: Transcript): { size: number; modified: number } {
  let size = transcript.length + 1;
  for (const message of messagesBefore(transcript, transcript.length)) {
    if (!isPending(message)) return { size, modified: asNumber(asRow(message.time).created) };
    size--;
  }
  return { size: 1, modified: asNumber(asRow(transcript.info.time).created) };
}

/** The lines from a position on. */
function* linesFrom({ info, lines }: Transcript, start: number): Iterable<string> {
  if (start === 0) yield jsonText({ type: "opencode", session: info });
  yield* lines({ first: Math.max(0, start - 1) });
}

function isInMidStep(transcript: Transcript, size: number): boolean {
  for (const { type, time } of messagesBefore(transcript, size - 1)) {
    if (type === "assistant") return asRow(time).completed === undefined;
  }
  return false;
}

function extentOf(path: string): Extent | undefined {
  const transcript = open(path);
  if (!transcript) return undefined;
  const { size, modified } = measure(transcript);
  // Our own first row does not make a session with no message worth listing.
  return {
    size: size > 1 ? size : 0,
    modified,
    identity: hash(path),
    unsettled: isInMidStep(transcript, size),
  };
}

/** OpenCode's sessions. Position 0 has a row of ours with the session's own fields, and each later one a message. */
export const storage: Storage = {
  extentOf(path) {
    try {
      return extentOf(path);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
    }
  },

  // A message holds its tools' results.
  bytesPerPosition: 8192,

  tail: PAGE,

  undoesInPlace: true,

  demand: (path) => void open(path),

  read(path, { start = 0, end = Infinity, wanted, onRow, onBroken, shouldStop }) {
    const transcript = open(path);
    const last = Math.min(end, transcript ? measure(transcript).size : 0);
    let at = start;
    for (const line of transcript && start < last ? linesFrom(transcript, start) : []) {
      if (wanted?.(line) ?? true) {
        const row = parseRow(line);
        if (!row) onBroken?.();
        else if (onRow(row, at)) return Promise.resolve({ offset: at + 1, done: false });
      }
      if (++at >= last) break;
      if ((at - start) % PAGE === 0 && shouldStop?.()) return Promise.resolve({ offset: at, done: false });
    }
    return Promise.resolve({ offset: at, done: true });
  },

  *backward(path, { start, end, marks, deadline }) {
    let at = end;
    for (const line of open(path)?.lines({ first: end - 2, backward: true }) ?? []) {
      if (--at < start || Date.now() > deadline) return;
      const row = marks.some((mark) => line.includes(mark)) && parseRow(line);
      if (row) yield row;
    }
  },

  // A step that is under way changes its row, and the user may have queued any number of messages after it.
  sealOf(path, end) {
    const transcript = open(path);
    const sealed: Row[] = [];
    let hasStep = false;
    for (const message of transcript ? messagesBefore(transcript, end - 1) : []) {
      hasStep ||= message.type === "assistant";
      if (sealed.push(message) >= SEALED && hasStep) break;
    }
    return hash(jsonText(sealed));
  },
};

/** A session's title. Until the host has made one, it is `New session - ` and a time. */
export function titleOf({ path }: { path: string }): Promise<string | undefined> {
  const title = asText(open(path)?.info.title);
  return Promise.resolve(/^New session - \d/.test(title) ? undefined : title);
}
