import { basename, dirname, join } from "node:path";
import { asRow, asText, contentText } from "../../model/json.ts";
import { readRows } from "../../sys/read_rows.ts";
import type { Ancestor } from "../sessions.ts";
import { isBoundary } from "./gauge.ts";
import { newestFirst, sessions, transcriptsIn } from "./sessions.ts";

const HEAD_BYTES = 2 * 1024 * 1024;
const MOST_SIBLINGS = 100;
/** The last `…/<id>.jsonl` of a summary, which the host ends with its transcript's path. */
const NAMED_TRANSCRIPT = /[\\/]([\w-]+)\.jsonl(?![^]*\.jsonl)/;

/** The sessions that a fork's first rows name. */
async function namedIn(path: string): Promise<string[]> {
  const ids = new Set<string>();
  await readRows(path, {
    end: HEAD_BYTES,
    onRow(row) {
      const summary = row.isCompactSummary === true ? contentText(asRow(row.message).content) : "";
      const traces = [row.requestSessionId, asRow(row.forkedFrom).sessionId];
      for (const id of [...traces, NAMED_TRANSCRIPT.exec(summary.slice(-2000))?.[1]]) ids.add(asText(id));
    },
  });
  return [...ids].filter(Boolean);
}

/** Where a transcript has a boundary, if it has a conversation before it too. */
async function offsetOf(boundary: string, path: string): Promise<number | undefined> {
  let found: number | undefined;
  let spoken = false;
  await readRows(path, {
    wanted: (line) => !spoken || line.includes(boundary),
    onRow(row, offset) {
      if (row.uuid !== boundary || !isBoundary(row)) return void (spoken ||= row.type === "user");
      if (spoken) found = offset;
      return true;
    },
  });
  return found;
}

/**
 * The parent of a transcript that starts at a boundary, as after `/fork` on 2.1.358. Nothing names it
 * outright: its traces say where to look, and the boundary's id in the other file proves the link.
 */
export async function parentOfFork(fork: string, boundary: string): Promise<Ancestor> {
  const folder = dirname(fork);
  const named = await namedIn(fork);
  const candidates = named.length > 0
    ? named.flatMap((id) =>
      newestFirst([join(folder, `${basename(id)}.jsonl`)])[0] ?? sessions.find(id) ?? []
    )
    : newestFirst(transcriptsIn(folder)).slice(0, MOST_SIBLINGS);
  for (const path of candidates) {
    const end = path === fork ? undefined : await offsetOf(boundary, path).catch(() => undefined);
    if (end !== undefined) return { id: basename(path, ".jsonl"), path, end };
  }
  return { id: named[0] ?? "" };
}
