import type { Brief } from "../brief/brief.ts";
import type { Outcome } from "../hosts/hooks.ts";
import { latestCompaction } from "../record/context.ts";
import { entriesIn } from "../record/live_history.ts";
import { historyAt } from "../session/history.ts";
import type { Session } from "../session/locate.ts";
import type { Reading } from "../session/update_record.ts";
import { reachableStat } from "../sys/files.ts";
import { idOf } from "../text/id_of.ts";
import { briefFor } from "../session/brief_for.ts";
import { CompactionState, type UnderWay } from "../session/compaction_state.ts";
import { readSession } from "../session/read_session.ts";
import { claim, compactionDeadline, type EventOf, type HookContext, warnedFlag } from "./context.ts";

/** What goes back into the context after the compaction with some number. */
interface Restoration {
  ordinal: number;
  brief?: Brief;
  /** The history that the gate accepted before the host reset its context. */
  replacement?: string;
}

/** Puts the brief back if a compaction is waiting for it, exactly once. */
export async function restore({ source }: EventOf<"start">, context: HookContext): Promise<Outcome | void> {
  const { session, settings, part } = context;
  const { restoresLate } = session.host.hooks;
  if (source === "compact" && part === 1) warnedFlag(session).clear();
  const state = new CompactionState<Restoration>(session);
  const compaction = state.underWay ?? {};
  if (!session.path || !settings.restore && !compaction.replacement) return;

  const deadline = compactionDeadline(session);
  const { ordinal, brief, replacement } = await state.restore(
    (until) => compose(context, { compaction, until, deadline, compacted: source === "compact" }),
    { mayStore: settings.user_quotes },
  );
  if (!brief && !replacement || !claim(context, `restore ${ordinal}`)) return;
  if (restoresLate) state.end();
  return {
    context: [replacement, brief?.parts[part - 1]].filter(Boolean).join("\n"),
    notice: part === 1 ? brief?.notice : undefined,
  };
}

/** The ids of the user's messages that the latest compaction has kept. */
async function requestsKept(session: Session, reading: Reading): Promise<Set<string>> {
  const entries = entriesIn(await historyAt(session, reading, "now"));
  return new Set(entries.filter(({ kind }) => kind === "user").map(idOf));
}

async function compose(
  { session, settings, alone }: HookContext,
  { compaction, compacted, ...limits }: {
    compaction: UnderWay;
    compacted: boolean;
    until?: number;
    deadline: number;
  },
): Promise<Restoration> {
  const reading = await readSession(session, { settings, ...limits, abridged: true });
  const ordinal = reading.handoff.compactions.length;
  const latest = latestCompaction(reading.handoff);
  if (session.host.hooks.restoresLate && (latest ? latest.restored : !compacted)) return { ordinal };
  const { replacement, held } = compaction;
  const { hooks } = session.host;
  const plan = reading.handoff.plan?.path;
  const source = {
    reading,
    settings,
    held: new Set(held),
    kept: hooks.restoresLate && reading.unread === 0 ? await requestsKept(session, reading) : undefined,
    planIsBack: hooks.restoresPlan && !held && !!plan && !!reachableStat(plan),
    ...alone && { parts: 1 },
  };
  return {
    ordinal,
    brief: settings.restore ? await briefFor(session, source) : undefined,
    replacement: replacement && latest && latest.at >= replacement.offset ? replacement.text : undefined,
  };
}
