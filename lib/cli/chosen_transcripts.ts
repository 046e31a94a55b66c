import { ALL_HOSTS } from "../hosts/hosts.ts";
import type { Failure } from "../model/failure.ts";
import { allTranscripts, type Found } from "../session/listing.ts";
import { noteTrouble } from "./open_session.ts";

/** Which sessions a command is to look at: those of one host, or those that have changed since a time. */
export interface Choice {
  host?: string;
  since?: number;
}

/** The chosen transcripts, newest first. A store that cannot be read is named, and is an error if the chosen host has no other. */
export function chosenTranscripts({ host, since = -Infinity }: Choice): Found[] {
  const hosts = ALL_HOSTS.filter(({ name }) => name === (host ?? name));
  const troubles: Failure[] = [];
  const all = allTranscripts(hosts, (failure) => troubles.push(failure));
  if (host && troubles[0] && all.length === 0) throw troubles[0];
  for (const failure of troubles) noteTrouble(failure);
  return all.filter(({ modified }) => modified >= since);
}
