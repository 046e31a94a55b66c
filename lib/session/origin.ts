import type { Origin } from "../hosts/launcher.ts";
import type { Handoff } from "../model/handoff.ts";
import { basesLength, type Progress } from "../store/progress.ts";
import { isWithin } from "../text/paths.ts";
import type { Session } from "./locate.ts";

/** Where a session is at home. The agent may have moved into a folder below that, where a host finds no project. */
function directoryOf({ cwd, worktree }: Handoff, startedIn?: string): string {
  return [worktree, startedIn].find((folder) => folder && cwd && isWithin(cwd, folder)) ?? cwd ?? "";
}

/** A session, as far as it has been read, as the origin of a new one. */
export function originOf({ host, id, path }: Session, { handoff, cursor }: Progress): Origin {
  const earlier = cursor.bases.filter((base) => base.host === host.name && base.path).map((base) =>
    base.path
  );
  const end = cursor.offset - basesLength(cursor);
  const { storage } = host.sessions;
  return {
    link: { host: host.name, id, path, end, seal: storage.extentOf(path) && storage.sealOf(path, end) },
    directory: directoryOf(handoff, cursor.memo?.startedIn),
    transcripts: [path, ...earlier.reverse()],
  };
}
