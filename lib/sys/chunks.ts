import { closeSync, createReadStream, fstatSync, openSync, readSync } from "node:fs";
import { Failure, messageOf } from "../model/failure.ts";

/** A range of positions, without its end. In a `.zst` file they count the bytes inside it. */
export interface Span {
  start: number;
  end: number;
}

/** The byte that ends a line. */
export const NEWLINE = 10;

// Small at first: most reads want only a file's head or its newest lines.
const FIRST_CHUNK = 64 * 1024;
const LARGEST_CHUNK = 1024 * 1024;

/** Whether a file is compressed, and so cannot be read from the middle. */
export function isCompressed(path: string): boolean {
  return path.endsWith(".zst");
}

/** Streams a range of a file. A chunk is valid only until the next one is asked for. */
export function chunksOf(path: string, range: Span): Iterable<Buffer> | AsyncIterable<Buffer> {
  return isCompressed(path) ? inflatedChunks(path, range) : plainChunks(path, range);
}

/** Reads a short range of a file as it is on disk. */
export function bytesAt(path: string, { start, end }: Span): Buffer {
  const file = openSync(path, "r");
  try {
    const bytes = Buffer.allocUnsafe(end - start);
    return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, start));
  } finally {
    closeSync(file);
  }
}

/** The buffer of the last reading. Over many files, fresh memory costs more than the reading does. */
let spare: Buffer | undefined;

function* plainChunks(path: string, range: Span): Generator<Buffer> {
  const file = openSync(path, "r");
  let buffer = spare ?? Buffer.alloc(0);
  spare = undefined;
  try {
    const end = Math.min(range.end, fstatSync(file).size);
    for (
      let position = range.start, step = FIRST_CHUNK;
      position < end;
      step = Math.min(4 * step, LARGEST_CHUNK)
    ) {
      const wanted = Math.min(step, end - position);
      if (buffer.length < wanted) buffer = Buffer.allocUnsafe(wanted);
      const length = readSync(file, buffer, 0, wanted, position);
      if (length === 0) return;
      position += length;
      yield buffer.subarray(0, length);
    }
  } finally {
    spare = buffer;
    closeSync(file);
  }
}

async function* inflatedChunks(path: string, { start, end }: Span): AsyncGenerator<Buffer> {
  const zlib = await import("node:zlib");
  const source = createReadStream(path);
  const inflated = source.pipe(zlib.createZstdDecompress({ chunkSize: LARGEST_CHUNK }));
  source.on("error", (error) => inflated.destroy(error));
  let position = 0;
  try {
    for await (const chunk of inflated as AsyncIterable<Buffer>) {
      if (position + chunk.length > start) {
        yield chunk.subarray(Math.max(0, start - position), end - position);
      }
      position += chunk.length;
      if (position >= end) return;
    }
  } catch (error) {
    throw new Failure(`cannot decompress ${path}: ${messageOf(error)} (is it a whole zstd file?)`);
  } finally {
    source.destroy();
  }
}
