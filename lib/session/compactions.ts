import type { Evidence } from "../brief/audit.ts";
import type { Handoff } from "../model/handoff.ts";
import type { Settings } from "../model/settings.ts";
import type { Cursor } from "../store/handoffs.ts";
import { sum } from "../text/measure.ts";
import type { RankCache } from "../text/rank_words.ts";
import { briefAt } from "./brief_for.ts";
import { limitsFor } from "./gauge.ts";
import { entriesIn, historyAt } from "./history.ts";
import type { Session } from "./locate.ts";
import { readAfresh } from "./replay.ts";

/** Each compaction of a session, with the handoff as it stood just before. Nothing is stored. */
export async function* compactionsOf(
  session: Session,
  settings: Settings,
): AsyncGenerator<Evidence & { cursor: Cursor; point: number; inherited: boolean }> {
  const snapshots: { requests: number; rest: string }[] = [];
  const { handoff, cursor } = await readAfresh(session, {
    watch(event, handoff) {
      if (event.kind !== "compaction") return;
      // Requests are only ever appended, so their count stands for them.
      const rest = JSON.stringify({ ...handoff, requests: [], compactions: handoff.compactions.slice(-1) });
      snapshots[handoff.compactions.length] = { requests: handoff.requests.length, rest };
    },
  });
  // A fork shares its parent's earlier compactions; a rewound session's earlier files are its own.
  const forkedAt = sum(cursor.bases.filter(({ path }) => !path.includes(session.id)), ({ length }) => length);
  const cache: RankCache = new Map();
  for (const [index, compaction] of handoff.compactions.entries()) {
    const { requests, rest } = snapshots[index]!;
    const before: Handoff = { ...JSON.parse(rest), requests: handoff.requests.slice(0, requests) };
    const { point } = await limitsFor(session, before, settings);
    const after = entriesIn(await historyAt(session, cursor, { after: index }));
    const brief = (): string =>
      briefAt(session, { reading: { handoff: before }, settings, point, cache }).parts.join("\n");
    const inherited = (cursor.windows[index]?.end ?? 0) < forkedAt;
    yield { compaction, before, after, brief, cursor, point, inherited };
  }
}
