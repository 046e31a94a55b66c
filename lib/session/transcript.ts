import { Failure } from "../model/failure.ts";
import type { Head, Host } from "../hosts/host.ts";
import { HOSTS } from "../hosts/hosts.ts";
import type { Cursor } from "../store/handoffs.ts";
import { statOf } from "../sys/files.ts";
import { readRows, type RowReading } from "../sys/read_rows.ts";

/** A transcript's host, and what its first rows say. */
export interface Probe extends Head {
  host: Host;
}

const PROBED_LINES = 200;
const LONGEST_CHAIN = 1000;

/** Reads the head of a file. Returns undefined if no host's rows are there. */
export async function probe(path: string): Promise<Probe | undefined> {
  let found: Probe | undefined;
  let lines = 0;
  const hosts = Object.values(HOSTS);
  await readRows(path, {
    wanted: (line) => !hosts.some((host) => host.isBookkeeping(line)),
    onRow(row) {
      const host = found?.host ?? hosts.find((host) => host.recognises(row));
      if (host) host.readHead(found ??= { host }, row, path);
      return found?.complete || ++lines > PROBED_LINES;
    },
    onBroken: () => void lines++,
    shouldStop: () => lines > PROBED_LINES,
  });
  return found;
}

/** Like `probe`, for a file that the user named: anything but a transcript is an error. */
export async function probeNamed(path: string): Promise<Probe> {
  const stat = statOf(path);
  if (!stat) throw new Failure(`no file '${path}' (try: prep-compact sessions)`);
  if (!stat.isFile()) throw new Failure(`'${path}' is not a regular file (name a session's .jsonl file)`);
  const found = await probe(path);
  if (found) return found;
  const cause = stat.size === 0 ? "it is empty" : "it has no rows of Claude Code or Codex";
  throw new Failure(`'${path}' is not a transcript: ${cause} (try: prep-compact sessions)`);
}

/** The id by which a later file names this one: the last UUID in its name, else its session's. */
export function baseIdOf(path: string, sessionId: string): string {
  return /([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\.jsonl(?:\.zst)?$/.exec(path)?.[1] ?? sessionId;
}

/** The file of a base or of a subagent. */
export async function findRelative(
  host: Host,
  { path, id }: { path: string; id: string },
): Promise<string | undefined> {
  for (const candidate of host.relatives(path, id)) {
    if (candidate === path || !statOf(candidate)?.isFile()) continue;
    if (candidate.includes(`${id}.jsonl`) || (await probe(candidate).catch(() => undefined))?.id === id) {
      return candidate;
    }
  }
}

/** Follows a forked, rewound or continued session back to its first file. */
export async function chainOf(
  host: Host,
  transcript: string,
): Promise<Pick<Cursor, "bases" | "missingBase">> {
  const bases: Cursor["bases"] = [];
  for (let path = transcript; bases.length < LONGEST_CHAIN;) {
    const base = (await probe(path))?.base;
    if (!base) break;
    const earlier = await findRelative(host, { path, id: base.id });
    if (!earlier || earlier === transcript || bases.some((seen) => seen.path === earlier)) {
      return { bases, missingBase: base.id };
    }
    bases.unshift({ path: path = earlier, length: base.end });
  }
  return { bases };
}

/** A transcript with the files before it. */
export interface Chain {
  path: string;
  bases: Cursor["bases"];
}

/** Reads a chain of files as if they were one. */
export async function readChain(
  { path, bases }: Chain,
  reading: RowReading,
): Promise<{ offset: number; done: boolean }> {
  const { start = 0, end = Infinity } = reading;
  let origin = 0;
  for (const file of [...bases, { path, length: Infinity }]) {
    const first = origin;
    origin += file.length;
    if (start >= origin) continue;
    const { offset, done } = await readRows(file.path, {
      ...reading,
      start: Math.max(0, start - first),
      end: Math.min(file.length, end - first),
      onRow: (row, offset) => reading.onRow(row, first + offset),
    });
    if (!done || end <= origin) return { offset: first + offset, done };
  }
  return { offset: start, done: true };
}
