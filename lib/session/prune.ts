import { join } from "node:path";
import { loadProgress } from "../store/handoffs.ts";
import type { Found } from "./listing.ts";
import { stateFolder } from "../store/paths.ts";
import { reachableStat, writeAtomic } from "../sys/files.ts";
import type { Session } from "./locate.ts";

const DAY_MS = 86_400_000;

/** Once a day, deletes the records of idle sessions. One whose transcript has gone on lately is not idle. */
export async function pruneDaily({ key: own }: Session, keepDays: number): Promise<void> {
  const stamp = join(stateFolder(), "pruned");
  if (Date.now() - (reachableStat(stamp)?.mtimeMs ?? 0) < DAY_MS) return;
  writeAtomic(stamp, "");
  const { prune } = await import("../store/cleanup.ts");
  const { allTranscripts } = await import("./listing.ts");
  let recent: Found[] | undefined;
  prune(keepDays, (key) => {
    recent ??= allTranscripts().filter(({ modified }) => Date.now() - modified < keepDays * DAY_MS);
    return key === own ||
      recent.some(({ path, size }) => path.includes(key) && size !== loadProgress(key)?.cursor.seal?.size);
  });
}
