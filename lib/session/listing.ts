import type { Host } from "../hosts/host.ts";
import { ALL_HOSTS } from "../hosts/hosts.ts";
import { Failure } from "../model/failure.ts";

/** A transcript on this machine. */
export interface Found {
  host: Host;
  path: string;
  size: number;
  modified: number;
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
