import { parseRow, type Row } from "../model/json.ts";
import { chunksOf, NEWLINE } from "./chunks.ts";
import { type Holding, sieveFor } from "./sieve.ts";

/** A longer line is skipped without being held in memory. */
export const LONGEST_LINE = 128 * 1024 * 1024;

/** What to read, and who gets it. */
export interface RowReading {
  start?: number;
  end?: number;
  /** Gets each JSON object with the offset of its line. Returning true stops after it. */
  onRow(row: Row, offset: number): boolean | void;
  /** Called for a whole line that is no JSON object. */
  onBroken?(): void;
  /** A line that fails this is passed over unparsed. */
  wanted?(line: string): boolean;
  /** The rows that are needed. A reader may pass over the others unseen, or deliver them all the same. */
  holding?: Holding;
  /** Asked between chunks, once a line has been read. */
  shouldStop?(): boolean;
}

/**
 * Streams the JSON lines of a file. The returned offset lies after the last whole line, so a
 * half-written one is read again next time; `done` is false if the reading was stopped.
 */
export async function readRows(
  path: string,
  reading: RowReading,
): Promise<{ offset: number; done: boolean }> {
  const { start = 0, end = Infinity } = reading;
  let offset = start;
  let position = start;
  // The start of a line that spans chunks: the `position - offset` bytes since the last newline.
  let partial = Buffer.alloc(0);
  const hold = (bytes: Buffer, at: number): void => {
    if (at + bytes.length > partial.length) {
      const larger = Buffer.allocUnsafe(Math.min(LONGEST_LINE, 4 * (at + bytes.length)));
      partial.copy(larger, 0, 0, at);
      partial = larger;
    }
    bytes.copy(partial, at);
  };

  const deliver = (line: string): boolean | void => {
    if (reading.wanted && !reading.wanted(line)) return;
    const row = parseRow(line);
    if (row) return reading.onRow(row, offset);
    if (line.trim()) reading.onBroken?.();
  };

  const sieve = reading.holding && sieveFor(reading.holding);
  for await (const chunk of chunksOf(path, { start, end })) {
    const nextWanted = sieve?.(chunk);
    let from = 0;
    for (let to = chunk.indexOf(NEWLINE); to !== -1; to = chunk.indexOf(NEWLINE, from)) {
      let stop: boolean | void = false;
      const length = position + to - offset;
      if (length > LONGEST_LINE) reading.onBroken?.();
      else if (offset >= position) stop = deliver(chunk.toString("utf8", from, to));
      else {
        hold(chunk.subarray(0, to), position - offset);
        stop = deliver(partial.toString("utf8", 0, length));
      }
      from = to + 1;
      offset = position + from;
      if (stop) return { offset, done: false };
      if (nextWanted) {
        from = nextWanted(from);
        offset = position + from;
      }
    }
    if (position + chunk.length - offset <= LONGEST_LINE) {
      hold(chunk.subarray(from), position + from - offset);
    }
    position += chunk.length;
    if (offset > start && reading.shouldStop?.()) return { offset, done: false };
  }

  // No proper prefix of a JSON object parses, so a last line that does is whole, newline or not.
  const rest = position - offset;
  const last = rest > 0 && rest <= LONGEST_LINE ? parseRow(partial.toString("utf8", 0, rest)) : undefined;
  if (last) reading.onRow(last, offset);
  return { offset: last ? position : offset, done: true };
}
