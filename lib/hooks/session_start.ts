import { asList, asNumber, asText } from "../model/json.ts";
import { briefFor } from "../session/brief_for.ts";
import { catchUp, type Reading } from "../session/catch_up.ts";
import { statOf } from "../sys/files.ts";
import { aside, awaitLag, claim, deadline, type HookContext, type HookOutput } from "./context.ts";

const SNAPSHOT_MS = 2000;

/** Puts the brief back after a compaction, exactly once. */
export async function onSessionStart(context: HookContext): Promise<HookOutput> {
  const { session, payload, settings, flags, part } = context;
  const { restoresLate } = session.host;
  const compacted = payload.source === "compact";
  if (!compacted && !(restoresLate && (payload.source === "resume" || payload.source === "fork"))) return;
  if (compacted && part === 1) await aside("re-arming the warning", context, () => flags.clear("warned"));
  if (!session.path || !settings.restore && !flags.has("replacement")) return;

  const until = await agreeOnEnd(context);
  // Only one of the parallel hooks needs to save what all of them read.
  const reading = await catchUp({ ...session, readOnly: part > 1 }, {
    settings,
    until,
    deadline: deadline(),
  });
  const latest = reading.handoff.compactions.at(-1);
  if (restoresLate && (latest ? latest.restored : !compacted)) return;
  if (!claim(context, `restore-${reading.handoff.compactions.length}`)) return;

  const replacement = dueReplacement(context, reading);
  const held = new Set(asList(flags.get("compaction")?.held).map(asText));
  const brief = settings.restore ? await briefFor(session, { reading, settings, held }) : undefined;
  const additionalContext = [replacement, brief?.parts[part - 1]].filter(Boolean).join("\n");
  if (replacement) await aside("delivering a replacement", context, () => flags.clear("replacement"));
  if (!additionalContext) return;
  return {
    hookSpecificOutput: { hookEventName: "SessionStart", additionalContext },
    ...part === 1 && brief && { systemMessage: brief.notice },
  };
}

/** The offset at which every part's reading ends, taken once the lagging transcript has caught up. */
async function agreeOnEnd(context: HookContext): Promise<number | undefined> {
  const { session: { host, path }, flags } = context;
  if (host.delivery.parts === 1 || !flags.has("compaction")) return undefined;
  if (!flags.has("snapshot")) await awaitLag(context.session, flags.age("compaction"));
  await aside("taking a snapshot", context, () => flags.setOnce("snapshot", { until: statOf(path)?.size }));
  return flags.age("snapshot") < SNAPSHOT_MS
    ? asNumber(flags.get("snapshot")?.until) || undefined
    : undefined;
}

/** The history that the gate accepted before Codex reset its context. */
function dueReplacement({ flags }: HookContext, { cursor }: Reading): string {
  const waiting = flags.get("replacement");
  return (cursor.windows.at(-1)?.end ?? -1) >= asNumber(waiting?.offset) ? asText(waiting?.text) : "";
}
