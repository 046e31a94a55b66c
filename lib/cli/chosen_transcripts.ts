import { ALL_HOSTS } from "../hosts/hosts.ts";
import { allTranscripts, type Found } from "../session/listing.ts";
import { noteTrouble } from "./open_session.ts";

/** Which sessions a command is to look at: those of one host, or those that have changed since a time. */
export interface Choice {
  host?: string;
  since?: number;
}

/** The chosen transcripts, newest first. A host whose sessions cannot be listed is named. */
export function chosenTranscripts({ host, since = -Infinity }: Choice): Found[] {
  const hosts = ALL_HOSTS.filter(({ name }) => name === (host ?? name));
  return allTranscripts(hosts, noteTrouble).filter(({ modified }) => modified >= since);
}
