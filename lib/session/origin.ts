import type { Origin } from "../hosts/launcher.ts";
import { basesLength, type Progress } from "../store/progress.ts";
import type { Session } from "./locate.ts";

/** A session, as far as it has been read, as the origin of a new one. */
export function originOf({ host, id, path }: Session, { handoff, cursor }: Progress): Origin {
  const earlier = cursor.bases.filter((base) => base.host === host.name && base.path).map((base) =>
    base.path
  );
  return {
    link: { host: host.name, id, path, end: cursor.offset - basesLength(cursor) },
    directory: handoff.cwd ?? "",
    transcripts: [path, ...earlier.reverse()],
  };
}
