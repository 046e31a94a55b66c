import type { Evidence } from "../audit/auditor.ts";
import type { Handoff } from "../model/handoff.ts";
import type { Settings } from "../model/settings.ts";
import { entriesIn } from "../record/live_history.ts";
import { deliveries } from "../store/briefs.ts";
import { fileKey } from "../store/paths.ts";
import type { Progress } from "../store/progress.ts";
import type { RankCache } from "../text/rank_words.ts";
import { briefAt } from "./brief_for.ts";
import { foldChain } from "./fold_chain.ts";
import { budgetPoint } from "./gauge.ts";
import { historyAt } from "./history.ts";
import type { Session } from "./locate.ts";
import { segmentAt } from "./read_entries.ts";

/** One compaction of a session. It is `inherited` if it stands in an ancestor's transcript. */
export interface Occurrence extends Evidence {
  index: number;
  id: string;
  /** How many come after it. */
  later: number;
  progress: Progress;
  inherited: boolean;
  /** The handoff as it stood just before, the compaction point then, and the brief that it would have got. */
  before(): Handoff;
  point(): Promise<number>;
  brief(): Promise<string>;
}

/** Each compaction of a session, oldest first. Nothing is stored. */
export async function* compactionsOf(session: Session, settings: Settings): AsyncGenerator<Occurrence> {
  const snapshots = new WeakMap<Handoff, { lines: number; state: string }[]>();
  const { progress } = await foldChain(session, {
    watch(entry, handoff) {
      if (entry.kind !== "compaction") return;
      // The story is only ever appended to, so its length stands for it.
      const state = JSON.stringify({ ...handoff, story: [], compactions: handoff.compactions.slice(-1) });
      if (!snapshots.has(handoff)) snapshots.set(handoff, []);
      snapshots.get(handoff)![handoff.compactions.length] = { lines: handoff.story.length, state };
    },
  });
  const { handoff, cursor: { bases } } = progress;
  const delivered = deliveries(await fileKey(session.id)).get()?.compactions ?? [];
  const cache: RankCache = new Map();
  let told = 0;
  for (const [index, compaction] of handoff.compactions.entries()) {
    compaction.restored ||= delivered.includes(compaction.id);
    const snapshot = snapshots.get(handoff)?.[index];
    // It came with an ancestor's stored record, and its transcript is gone.
    if (!snapshot) continue;
    const state: Handoff = JSON.parse(snapshot.state);
    const before = (): Handoff => ({ ...state, story: handoff.story.slice(0, snapshot.lines) });
    const point = (): Promise<number> => budgetPoint(session, state);
    const history = await historyAt(session, progress, { after: index });
    yield {
      index,
      id: compaction.id,
      later: handoff.compactions.length - index - 1,
      compaction,
      state,
      lines: handoff.story.slice(told, told = snapshot.lines),
      after: entriesIn(history),
      keepsRequests: history.compaction?.keepsRequests,
      keepsRows: Boolean(history.compaction?.keeps?.length),
      progress,
      inherited: segmentAt({ ...session, bases }, compaction.at).session !== session.id,
      before,
      point,
      brief: async () =>
        briefAt(session, { reading: { handoff: before() }, settings, point: await point(), cache }).parts
          .join("\n"),
    };
  }
}
