import type { Host } from "../hosts/host.ts";
import { ALL_HOSTS } from "../hosts/hosts.ts";
import type { OnTrouble } from "../hosts/sessions.ts";

/** A transcript on this machine. */
export interface Found {
  host: Host;
  path: string;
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
