import type { Host } from "../hosts/host.ts";
import { HOSTS } from "../hosts/hosts.ts";
import type { Event } from "../model/event.ts";
import type { HostName } from "../model/handoff.ts";
import { Ledger } from "../record/ledger.ts";
import { isCompressed } from "../sys/chunks.ts";
import { statOf } from "../sys/files.ts";
import { readRows } from "../sys/read_rows.ts";
import { clipEnd } from "../text/clip.ts";
import { oneLine } from "../text/plain.ts";
import { scrubWithin } from "../text/redact.ts";
import { seekUsage } from "./gauge.ts";
import { probe } from "./transcript.ts";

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
  host: HostName;
  project: string | null;
  first_request: string | null;
  tokens: number | null;
  modified: string;
  transcript_path: string;
}

const HEAD_BYTES = 4 * 1024 * 1024;

/** The transcripts of some hosts, newest first. */
export function allTranscripts(hosts: readonly Host[] = Object.values(HOSTS)): Found[] {
  return hosts.flatMap((host) =>
    host.transcripts().flatMap((path) => {
      const stat = statOf(path);
      return stat?.isFile() && stat.size > 0 ? [{ host, path, size: stat.size, modified: stat.mtimeMs }] : [];
    })
  ).sort((a, b) => b.modified - a.modified);
}

/** Describes a session from the two ends of its transcript; undefined for a subagent's, or for no transcript. */
export async function glanceAt({ host, path, size, modified }: Found): Promise<Glance | undefined> {
  const { id, subagent } = await probe(path) ?? {};
  if (!id || subagent) return undefined;
  let project: string | undefined;
  let request: string | undefined;
  const emit = (event: Event): void => {
    if (event.kind === "place") project ??= event.cwd;
    if (event.kind === "plan" || event.kind === "request" && event.via !== "setting") request ??= event.text;
  };
  const reader = host.reader({ emit, ledger: new Ledger() });
  await readRows(path, {
    end: HEAD_BYTES,
    onRow(row, offset) {
      reader.read(row, offset);
      return request !== undefined;
    },
  });
  return {
    id,
    host: host.name,
    project: project ? scrubWithin(project, 4096) : null,
    first_request: request ? clipEnd(oneLine(scrubWithin(request, 2000)), 200) : null,
    tokens: isCompressed(path) ? null : seekUsage({ host, path }, size)?.tokens ?? null,
    modified: new Date(modified).toISOString(),
    transcript_path: path,
  };
}
