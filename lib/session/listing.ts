import type { Host } from "../hosts/host.ts";
import { ALL_HOSTS } from "../hosts/hosts.ts";
import { Failure } from "../model/failure.ts";
import type { Link } from "../model/entry.ts";
import { clipEnd } from "../text/clip.ts";
import { oneLine } from "../text/plain.ts";
import { scrubWithin } from "../text/redact.ts";
import { seekUsage } from "./gauge.ts";
import { probe } from "./probe.ts";
import { readEntries } from "./read_entries.ts";

/** A transcript on this machine. */
export interface Found {
  host: Host;
  path: string;
  size: number;
  modified: number;
}

/** A session at a glance. */
export interface Glance {
  id: string;
  host: string;
  project: string | null;
  branch: string | null;
  /** What the user or the host calls it. */
  title: string | null;
  first_request: string | null;
  tokens: number | null;
  modified: string;
  transcript_path: string;
}

/** Hears why some sessions cannot be read. */
export type OnTrouble = (failure: Failure) => void;

/** A host's transcripts. A store that cannot be read must not hide the other hosts'. */
export function transcriptsOf(host: Host, onTrouble?: OnTrouble): string[] {
  try {
    return host.sessions.list();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    onTrouble?.(error);
    return [];
  }
}

/** The transcripts of some hosts, newest first. */
export function allTranscripts(hosts: readonly Host[] = ALL_HOSTS, onTrouble?: OnTrouble): Found[] {
  return hosts.flatMap((host) =>
    transcriptsOf(host, onTrouble).flatMap((path) => {
      const extent = host.sessions.storage.extentOf(path);
      return extent?.size ? [{ host, path, size: extent.size, modified: extent.modified }] : [];
    })
  ).sort((a, b) => b.modified - a.modified);
}

/** Where a session was at some point. */
export interface Whereabouts {
  cwd?: string;
  branch?: string;
}

/** How a session's transcript begins. */
export interface Start extends Whereabouts {
  id: string;
  link?: Link;
}

const HEAD_BYTES = 4 * 1024 * 1024;

const TAIL_BYTES = 64 * 1024;

/** The position from which a transcript has what its host says anew as it goes. */
export function tailOf({ host, size }: Found): number {
  return Math.max(0, size - (host.sessions.storage.tail ?? TAIL_BYTES));
}

/** Reads the first rows of a transcript; undefined for a subagent's, or for no transcript. */
export async function startOf({ host, path }: Pick<Found, "host" | "path">): Promise<Start | undefined> {
  const { id, subagent } = await probe(path, host) ?? {};
  if (!id || subagent) return undefined;
  const start: Start = { id };
  await readEntries({ host, id, path }, {
    end: HEAD_BYTES,
    onEntry(entry) {
      if (entry.kind === "link") start.link ??= entry.link;
      if (entry.kind === "place" && !start.cwd) {
        Object.assign(start, { cwd: entry.cwd, branch: entry.branch });
      }
      return !!start.cwd;
    },
  });
  return start;
}

/** Where a session was last, as far as the end of its transcript says. */
export async function whereabouts(
  found: Found,
  { id, cwd, branch }: Start,
): Promise<Whereabouts> {
  const { host, path } = found;
  if (host.sessions.storage.extentOf(path)?.packed) return { cwd, branch };
  await readEntries({ host, id, path }, {
    start: tailOf(found),
    onEntry(entry) {
      if (entry.kind === "place") [cwd, branch] = [entry.cwd || cwd, entry.branch ?? branch];
    },
  });
  return { cwd, branch };
}

function short(text: string | undefined): string | null {
  return text ? clipEnd(oneLine(scrubWithin(text, 2000)), 200) : null;
}

/** Describes a session from the two ends of its transcript. */
export async function glanceAt(found: Found, start: Start): Promise<Glance> {
  const { host, path, size, modified } = found;
  const { id, cwd } = start;
  let request: string | undefined;
  await readEntries({ host, id, path }, {
    end: HEAD_BYTES,
    onEntry(entry) {
      if (entry.kind === "plan" || entry.kind === "user" && !entry.copy && entry.via !== "setting") {
        request ??= entry.text;
      }
      return request !== undefined;
    },
  });
  return {
    id,
    host: host.name,
    project: cwd ? scrubWithin(cwd, 4096) : null,
    branch: short((await whereabouts(found, start)).branch),
    title: short(await host.sessions.titleOf?.({ id, path })),
    first_request: short(request),
    tokens: seekUsage({ host, path }, size)?.tokens ?? null,
    modified: new Date(modified).toISOString(),
    transcript_path: path,
  };
}
