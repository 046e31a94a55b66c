import { Failure } from "../model/failure.ts";
import { isWithin } from "../text/paths.ts";
import { type Glance, glanceAt, startOf, whereabouts } from "./glance.ts";
import { allTranscripts } from "./listing.ts";

/** The newest session that began in a directory, or that has moved there. */
export async function lastSession(directory: string): Promise<Glance> {
  const isHere = ({ cwd }: { cwd?: string }): boolean =>
    !!cwd && isWithin(cwd, directory) && isWithin(directory, cwd);
  for (const found of allTranscripts()) {
    const start = await startOf(found).catch(() => undefined);
    if (start && (isHere(start) || isHere(await whereabouts(found, start)))) return glanceAt(found, start);
  }
  throw new Failure(`no session has run in ${directory} (try: prep-compact sessions --project)`);
}
