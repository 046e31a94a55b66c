import { bytesAt, NEWLINE, type Span } from "./chunks.ts";
import { LONGEST_LINE } from "./read_rows.ts";

// What is sought is most often in the last few lines.
const FIRST_STEP = 32 * 1024;
const STEP = 256 * 1024;

/** The lines in a range of a plain file, newest first, read 256 KB at a time as they are asked for. */
export function* linesBackward(path: string, { start, end }: Span): Generator<Buffer> {
  let later: Buffer[] = [];
  let laterLength = 0;
  for (let position = end, step = FIRST_STEP; position > start; position -= step, step = STEP) {
    const chunk = bytesAt(path, { start: Math.max(start, position - step), end: position });
    let to = chunk.length;
    while (to > 0) {
      const from = chunk.lastIndexOf(NEWLINE, to - 1);
      if (from === -1) break;
      const head = chunk.subarray(from + 1, to);
      if (laterLength === 0) yield head;
      else if (laterLength <= LONGEST_LINE) yield Buffer.concat([head, ...later]);
      later = [];
      laterLength = 0;
      to = from;
    }
    laterLength += to;
    if (laterLength <= LONGEST_LINE) later.unshift(chunk.subarray(0, to));
  }
  if (laterLength > 0 && laterLength <= LONGEST_LINE) yield Buffer.concat(later);
}
