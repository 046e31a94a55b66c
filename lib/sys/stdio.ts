import { read, writeSync } from "node:fs";
import { codeOf, Failure } from "../model/failure.ts";
import { parseRow, type Row } from "../model/json.ts";
import { LONGEST_LINE } from "./read_rows.ts";
import { pause } from "./sleep.ts";

const PATIENCE_MS = 800;
const SILENT = "stayed silent";
const CLOSING_BRACE = 125;

/** Not one byte came on standard input, before it was `closed` or the wait ended. */
export class NoPayload extends Failure {
  constructor(readonly closed: boolean) {
    super(`standard input ${closed ? "is empty" : "stayed silent"} (expected one JSON object)`);
  }
}

/**
 * The JSON object on standard input. It resolves as soon as the object is whole, so a caller that
 * never closes the pipe costs nothing, and gives up after 0.8 s of silence.
 */
export function readPayload(): Promise<Row> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let total = 0;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const fail = (why: string): void =>
      reject(
        total === 0
          ? new NoPayload(why !== SILENT)
          : new Failure(`standard input ${why} (expected one JSON object)`),
      );
    const wait = (): void => {
      clearTimeout(timer);
      timer = setTimeout(fail, PATIENCE_MS, SILENT);
    };
    const next = (): void => {
      const buffer = Buffer.allocUnsafe(64 * 1024);
      read(0, buffer, 0, buffer.length, null, (error, length) => {
        if (codeOf(error) === "EAGAIN") return void setTimeout(next, 1);
        if (error) return fail(`cannot be read: ${error.message}`);
        const chunk = buffer.subarray(0, length);
        chunks.push(chunk);
        total += length;
        const mayBeWhole = length === 0 || chunk.findLast((byte) => byte > 32) === CLOSING_BRACE;
        const payload = mayBeWhole ? parseRow(Buffer.concat(chunks).toString("utf8")) : undefined;
        if (payload) {
          clearTimeout(timer);
          return resolve(payload);
        }
        if (length === 0) return fail("is not JSON");
        if (total > LONGEST_LINE) return fail("is over 128 MiB");
        wait();
        next();
      });
    };
    wait();
    next();
  });
}

/** Writes a line of data to standard output. A reader that has gone away is no error. */
export function print(text: string): void {
  writeAll(1, `${text}\n`);
}

/** Writes a line for a person to standard error. */
export function tell(text: string): void {
  writeAll(2, `${text}\n`);
}

/** Writes all of a text before it returns, so that the process may exit at once. */
export function writeAll(descriptor: 1 | 2, text: string): void {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length;) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      if (codeOf(error) === "EPIPE" || codeOf(error) === "EBADF") return;
      if (codeOf(error) !== "EAGAIN") throw error;
      pause(1);
    }
  }
}
