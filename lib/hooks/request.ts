import { toItems } from "../gate/items.ts";
import type { Outcome } from "../hosts/hooks.ts";
import { isGateSummary } from "../model/markup.ts";
import { latestCompaction } from "../record/context.ts";
import { entriesIn } from "../record/live_history.ts";
import { briefFor } from "../session/brief_for.ts";
import { heldIn } from "../session/gate.ts";
import { historyAt } from "../session/history.ts";
import { readSession } from "../session/read_session.ts";
import { deliveries, standingBrief } from "../store/briefs.ts";
import { basesLength } from "../store/progress.ts";
import { compactionDeadline, type HookContext } from "./context.ts";

/**
 * The brief that follows the latest compaction, for a host that adds it to each request. It tells the session
 * as it stood then, and is the same whenever it is asked for: another text would cost the prompt cache.
 * Only one from a whole reading is kept.
 */
export async function onRequest({ session, settings }: HookContext): Promise<Outcome | void> {
  if (!settings.restore || !session.path) return;
  const deadline = compactionDeadline(session);
  // A transcript that is locked for a moment leaves only the record, which may end before this compaction.
  const isThere = session.host.sessions.storage.extentOf(session.path) !== undefined;
  const now = await readSession(session, { settings, deadline });
  const { compactions, story } = now.handoff;
  const latest = latestCompaction(now.handoff);
  const isBehind = !isThere || now.unread > 0 || undefined;
  if (!latest) return { incomplete: isBehind };
  const stored = settings.user_quotes ? standingBrief(session.key) : undefined;
  const standing = stored?.get();
  if (standing?.compaction === latest.id) return { context: standing.text, incomplete: isBehind };

  const isCurrent = stored && (story.at(-1)?.at ?? 0) <= latest.at || now.unread > 0;
  const reading = isCurrent ? now : await readSession({ ...session, cached: false }, {
    settings,
    deadline,
    until: latest.at - basesLength(now.cursor),
  });
  const after = now.unread > 0
    ? []
    : entriesIn(await historyAt(session, now, { after: compactions.length - 1 }));
  const items = toItems(after);
  const isReplaced = after.some(({ text }) => isGateSummary(text));
  const { parts: [text = ""], notice } = await briefFor(session, {
    reading,
    settings,
    held: new Set(isReplaced ? heldIn(items, reading.handoff) : []),
    kept: new Set(items.filter(({ kind }) => kind === "user").map(({ id }) => id)),
  });
  const incomplete = isBehind || reading.unread + reading.unreadAgents > 0 || undefined;
  if (!incomplete) stored?.set({ compaction: latest.id, text });
  const delivered = deliveries(session.key).get()?.compactions ?? [];
  if (delivered.includes(latest.id)) return { context: text, incomplete };
  deliveries(session.key).set({ compactions: [...delivered, latest.id] });
  return { context: text, notice, incomplete };
}
