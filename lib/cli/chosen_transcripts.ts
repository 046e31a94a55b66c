import { ALL_HOSTS } from "../hosts/hosts.ts";
import { allTranscripts, type Found, type OnTrouble } from "../session/listing.ts";
import { noteTrouble } from "./open_session.ts";

/** Which sessions a command is to look at: those of one host, or those that have changed since a time. */
export interface Choice {
  host?: string;
  since?: number;
}

/** The chosen transcripts, newest first. A host whose sessions cannot be listed is named, and is an error if it was asked for. */
export function chosenTranscripts({ host, since = -Infinity }: Choice): Found[] {
  const hosts = ALL_HOSTS.filter(({ name }) => name === (host ?? name));
  const onTrouble: OnTrouble = (failure) => {
    if (host) throw failure;
    noteTrouble(failure);
  };
  return allTranscripts(hosts, onTrouble).filter(({ modified }) => modified >= since);
}
