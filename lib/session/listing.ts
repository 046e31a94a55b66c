import type { Host } from "../hosts/host.ts";
import { ALL_HOSTS } from "../hosts/hosts.ts";
import type { OnTrouble } from "../hosts/sessions.ts";

/** A transcript on this machine. */
export interface Found {
  host: Host;
  path: string;
  /** The position after its last row. */
  size: number;
  modified: number;
}

/** The transcripts of some hosts, newest first. */
export function allTranscripts(hosts: readonly Host[] = ALL_HOSTS, onTrouble?: OnTrouble): Found[] {
  return hosts.flatMap((host) =>
    host.sessions.list(onTrouble).flatMap((path) => {
      const extent = host.sessions.storage.extentOf(path);
      return extent?.size ? [{ host, path, size: extent.size, modified: extent.modified }] : [];
    })
  ).sort((a, b) => b.modified - a.modified);
}

/** About how many bytes a transcript has. */
export function bytesOf({ host, size }: Found): number {
  return size * host.sessions.storage.bytesPerPosition;
}

/** The position up to which a host's transcripts have about so many bytes. */
export function positionAfter(host: Host, bytes: number): number {
  return Math.ceil(bytes / host.sessions.storage.bytesPerPosition);
}
