import { parseRow } from "../model/json.ts";
import { bytesAt, isCompressed } from "../sys/chunks.ts";
import { reachableStat } from "../sys/files.ts";
import { linesBackward } from "../sys/lines_backward.ts";
import { readRows } from "../sys/read_rows.ts";
import { hash } from "../text/hash.ts";
import type { Storage } from "./sessions.ts";

const SEAL_BYTES = 256;

/** Transcripts that are files of JSON lines, plain or `.zst`. A position is a byte offset. */
export const LINE_FILES: Storage = {
  extentOf(path) {
    const stat = reachableStat(path);
    if (!stat?.isFile()) return undefined;
    return { size: stat.size, modified: stat.mtimeMs, identity: stat.ino, packed: isCompressed(path) };
  },
  bytesPerPosition: 1,
  read: readRows,
  *backward(path, { marks, deadline, ...span }) {
    for (const line of isCompressed(path) ? [] : linesBackward(path, span)) {
      const row = marks.some((mark) => line.includes(mark)) && parseRow(line.toString("utf8"));
      if (row) yield row;
      if (Date.now() > deadline) return;
    }
  },
  sealOf(path, end) {
    const edges = [{ start: 0, end: Math.min(end, SEAL_BYTES) }, {
      start: Math.max(0, end - SEAL_BYTES),
      end,
    }];
    return isCompressed(path)
      ? 0
      : hash(edges.map((span) => bytesAt(path, span).toString("latin1")).join(""));
  },
};
