import { Failure } from "../model/failure.ts";
import type { Ranker } from "../search/ranker.ts";
import { coresFor } from "../sys/cores.ts";
import type { Session } from "./locate.ts";
import type { Asked } from "./recall_part.ts";
import type { Reading } from "./update_record.ts";

/** Ranks a long session on all cores, in parts that begin at compactions. Returns false if it is too short for that. */
export async function shareOut(
  { host, id, path }: Session,
  { reading: { handoff, cursor: { offset, bases, dead } }, ranker, ...asked }: Asked & {
    reading: Reading;
    ranker: Ranker;
  },
): Promise<boolean> {
  const cores = coresFor(offset);
  const compactions = handoff.compactions.map(({ at }) => at);
  const cuts = Array.from(
    { length: cores },
    (_, part) => compactions.findLast((at) => at <= part * offset / cores) ?? 0,
  );
  const parts = [...new Set(cuts)].map((start, index, all) => {
    const end = all[index + 1] ?? offset;
    return { host, path, size: end - start, modified: 0, start, end };
  });
  if (parts.length === 1) return false;
  await using sweep = new (await import("./sweep.ts")).Sweep(parts, {
    onProgress() {},
    onSkipped(_, reason) {
      throw new Failure(reason);
    },
  });
  for (const { value } of await sweep.run("recall", { on: parts, options: { ...asked, id, bases, dead } })) {
    ranker.absorb(value);
  }
  return true;
}
