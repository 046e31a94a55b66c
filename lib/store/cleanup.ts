import { join } from "node:path";
import { listFolder, remove, statOf, writeAtomic } from "../sys/files.ts";
import { allFolders, keyOfEntry, stateFolder } from "./paths.ts";
import { faultsPath, readFaults, writeFaults } from "./trace.ts";

const DAY_MS = 86_400_000;

/** The stored files of each session. Anything else in the folders is not ours to delete. */
function storedSessions(): Map<string, string[]> {
  const sessions = new Map<string, string[]>();
  for (const folder of allFolders()) {
    for (const { name } of listFolder(folder)) {
      const key = keyOfEntry(name);
      if (key) sessions.set(key, [...sessions.get(key) ?? [], join(folder, name)]);
    }
  }
  return sessions;
}

/** Deletes all that is stored of one session. Returns whether there was anything. */
export function forgetSession({ id, key }: { id: string; key: string }): boolean {
  const paths = storedSessions().get(key) ?? [];
  paths.forEach(remove);
  const faults = readFaults();
  const others = faults.filter(({ session, message }) => session !== key && !message.includes(id));
  if (others.length < faults.length) writeFaults(others);
  return paths.length > 0;
}

/** Deletes all that is stored of every session. Returns how many there were. */
export function forgetAll(): number {
  const sessions = storedSessions();
  [...sessions.values(), [faultsPath()]].flat().forEach(remove);
  return sessions.size;
}

/** Once a day, deletes the records of sessions that have been idle too long, and what killed writers left. */
export function prune(keepDays: number): void {
  const stamp = join(stateFolder(), "pruned");
  const isOlder = (path: string, days: number): boolean =>
    Date.now() - (statOf(path)?.mtimeMs ?? 0) > days * DAY_MS;
  if (!isOlder(stamp, 1)) return;
  writeAtomic(stamp, "");
  for (const paths of storedSessions().values()) {
    const idle = paths.every((path) => isOlder(path, keepDays));
    paths.filter((path) => idle || path.endsWith(".tmp") && isOlder(path, 1)).forEach(remove);
  }
}
