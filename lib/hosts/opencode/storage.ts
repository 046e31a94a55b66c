import { Failure } from "../../model/failure.ts";
import { asNumber, asRow, asText, jsonText, parseRow, type Row } from "../../model/json.ts";
import type { Span } from "../../sys/chunks.ts";
import { hash } from "../../text/hash.ts";
import type { Extent, Storage } from "../sessions.ts";
import { exportedAt } from "./exported.ts";
import { isPending, messageIn } from "./messages.ts";
import { addressIn, transcriptAt } from "./tables.ts";

/** A session, from the database or from an export. */
export interface Transcript {
  info: Row;
  /** How many messages it has, less those that the user has reverted: the next prompt deletes them. */
  length: number;
  /** The JSON of some of them. */
  lines(span: Span): string[];
}

const PAGE = 32;
/** A step that is under way changes its row, and the user may have typed a few messages after it. */
const SEALED = 4;

function open(path: string): Transcript | undefined {
  const address = addressIn(path);
  return address ? transcriptAt(address) : exportedAt(path);
}

/** A transcript's size, less the rows at its end that the host has yet to fill. */
function measure({ info, length, lines }: Transcript): { size: number; modified: number } {
  for (let end = length; end > 0; end--) {
    const message = messageIn(parseRow(lines({ start: end - 1, end })[0] ?? "") ?? {});
    if (!isPending(message)) return { size: end + 1, modified: asNumber(asRow(message.time).created) };
  }
  return { size: 1, modified: asNumber(asRow(info.time).created) };
}

function rowOf(line: string): Row | undefined {
  const row = parseRow(line);
  const created = new Date(asNumber(asRow(asRow(row?.info ?? row).time).created));
  return row && { ...row, timestamp: created.toJSON() };
}

/** The lines at some positions. */
function linesOf({ info, lines }: Transcript, { start, end }: Span): string[] {
  const header = start === 0 && end > 0 ? [jsonText({ type: "opencode", session: info })] : [];
  return [
    ...header,
    ...end > Math.max(1, start) ? lines({ start: Math.max(0, start - 1), end: end - 1 }) : [],
  ];
}

function extentOf(path: string): Extent | undefined {
  const transcript = open(path);
  const measured = transcript && measure(transcript);
  // With every message reverted it would look as if the host had cut it short.
  return measured && (measured.size > 1 || !addressIn(path))
    ? { ...measured, identity: hash(path) }
    : undefined;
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

  tail: PAGE,

  demand: (path) => void open(path),

  read(path, { start = 0, end = Infinity, wanted, onRow, onBroken, shouldStop }) {
    const transcript = open(path);
    const last = Math.min(end, transcript ? measure(transcript).size : 0);
    for (let page = start; transcript && page < last; page += PAGE) {
      if (page > start && shouldStop?.()) return Promise.resolve({ offset: page, done: false });
      for (
        const [index, line] of linesOf(transcript, { start: page, end: Math.min(last, page + PAGE) })
          .entries()
      ) {
        if (wanted && !wanted(line)) continue;
        const row = rowOf(line);
        if (!row) onBroken?.();
        else if (onRow(row, page + index)) return Promise.resolve({ offset: page + index + 1, done: false });
      }
    }
    return Promise.resolve({ offset: Math.max(start, last), done: true });
  },

  *backward(path, { start, end, marks, deadline }) {
    const transcript = open(path);
    for (let at = end; transcript && at > start && Date.now() <= deadline; at--) {
      const [line = ""] = linesOf(transcript, { start: at - 1, end: at });
      const row = marks.some((mark) => line.includes(mark)) && rowOf(line);
      if (row) yield row;
    }
  },

  sealOf(path, end) {
    const lines = open(path)?.lines({ start: Math.max(0, end - 1 - SEALED), end: Math.max(0, end - 1) }) ??
      [];
    return hash(lines.map((line) => jsonText(messageIn(parseRow(line) ?? {}))).join());
  },
};

/** A session's title. Until the host has made one, it is `New session - ` and a time. */
export function titleOf({ path }: { path: string }): Promise<string | undefined> {
  const title = asText(open(path)?.info.title);
  return Promise.resolve(/^New session - \d/.test(title) ? undefined : title);
}
