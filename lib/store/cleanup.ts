import { join } from "node:path";
import { bytesAt } from "../sys/chunks.ts";
import { listFolder, reachableStat, remove } from "../sys/files.ts";
import { allFolders } from "./paths.ts";
import { dropFaults } from "./trace.ts";

const DAY_MS = 86_400_000;
/** `handoff-KEY.json`, `flags-KEY`, or a killed writer's `story-KEY.jsonl.123.tmp` */
const ENTRY = /^(handoff|story|ledger|receipts|flags)-([\w-]+)(?:\.(?:jsonl?|bin)(\.\d+\.tmp)?)?$/;
const FLAG =
  /^(?:compaction|restoring|snapshot|handover|replacement|receipt|warned|gauge|told|shortlist|link|pinned|seen|brief|delivered|claim-[\w-]*)(?:\.\d+\.tmp)?$/;
const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;
const OPENINGS: Record<string, RegExp> = {
  handoff: /^\{(?:"format":\d+,)?"version":1,"host":"/,
  story: /^\{"who":"\w+",/,
  receipts: /^\{"version":1,"id":"[0-9a-f]+","time":"/m,
};

/** Whether an entry's content shows that it is ours; undefined where it has none that could. */
function isOurs(path: string, kind: string): boolean | undefined {
  const stat = reachableStat(path);
  if (kind === "flags") {
    const flags = listFolder(path);
    if (!stat?.isDirectory() || !flags.every(({ name }) => FLAG.test(name))) return false;
    return flags.length > 0 || undefined;
  }
  if (!stat?.isFile()) return false;
  if (kind === "ledger" || path.endsWith(".tmp")) return undefined;
  return OPENINGS[kind]?.test(bytesAt(path, { start: 0, end: 8192 }).toString("utf8"));
}

/** The stored files of each session. The folder may be shared, so a name alone does not make a file ours. */
function storedSessions(accepts: (key: string) => boolean = () => true): Map<string, string[]> {
  const entries = allFolders().flatMap((folder) =>
    listFolder(folder).flatMap(({ name }) => {
      const [, kind = "", key] = ENTRY.exec(name) ?? [];
      const path = join(folder, name);
      return key && accepts(key) ? [{ key, path, ours: isOurs(path, kind) }] : [];
    })
  );
  const proven = new Set(entries.filter(({ ours }) => ours).map(({ key }) => key));
  const sessions = new Map<string, string[]>();
  for (const { key, path, ours } of entries) {
    // Once another file shows whose key it is, a damaged one is ours too.
    if (proven.has(key) || ours === undefined && UUID.test(key)) {
      sessions.set(key, [...sessions.get(key) ?? [], path]);
    }
  }
  return sessions;
}

/** The keys that begin with a text, of the sessions of which anything is stored. */
export function storedKeys(prefix: string): string[] {
  return [...storedSessions((key) => key.startsWith(prefix)).keys()];
}

/** Deletes all that is stored of one session. Returns whether there was anything. */
export function forgetSession({ id, key }: { id: string; key: string }): boolean {
  const paths = storedSessions((other) => other === key).get(key) ?? [];
  paths.forEach(remove);
  dropFaults(({ session, message }) => session === key || message.includes(id));
  return paths.length > 0;
}

/** Deletes all that is stored of every session. Returns how many there were. */
export function forgetAll(): number {
  const sessions = storedSessions();
  [...sessions.values()].flat().forEach(remove);
  dropFaults(() => true);
  return sessions.size;
}

/** Whether a file has not changed for some days, or is not there. */
function isOlder(path: string, days: number): boolean {
  return Date.now() - (reachableStat(path)?.mtimeMs ?? 0) > days * DAY_MS;
}

/** Deletes the records of sessions that have been idle too long, and what killed writers left. */
export function prune(keepDays: number, isInUse: (key: string) => boolean): void {
  for (const [key, paths] of storedSessions()) {
    const idle = paths.every((path) => isOlder(path, keepDays)) && !isInUse(key);
    paths.filter((path) => idle || path.endsWith(".tmp") && isOlder(path, 1)).forEach(remove);
  }
}
