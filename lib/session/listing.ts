import type { Host } from "../hosts/host.ts";
import { ALL_HOSTS } from "../hosts/hosts.ts";
import { Failure } from "../model/failure.ts";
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
  first_request: string | null;
  tokens: number | null;
  modified: string;
  transcript_path: string;
}

const HEAD_BYTES = 4 * 1024 * 1024;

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

/** Describes a session from the two ends of its transcript; undefined for a subagent's, or for no transcript. */
export async function glanceAt({ host, path, size, modified }: Found): Promise<Glance | undefined> {
  const { id, subagent } = await probe(path, host) ?? {};
  if (!id || subagent) return undefined;
  let project: string | undefined;
  let request: string | undefined;
  await readEntries({ host, id, path }, {
    end: HEAD_BYTES,
    onEntry(entry) {
      if (entry.kind === "place") project ??= entry.cwd;
      if (entry.kind === "plan" || entry.kind === "user" && !entry.copy && entry.via !== "setting") {
        request ??= entry.text;
      }
      return request !== undefined;
    },
  });
  return {
    id,
    host: host.name,
    project: project ? scrubWithin(project, 4096) : null,
    first_request: request ? clipEnd(oneLine(scrubWithin(request, 2000)), 200) : null,
    tokens: seekUsage({ host, path }, size)?.tokens ?? null,
    modified: new Date(modified).toISOString(),
    transcript_path: path,
  };
}
