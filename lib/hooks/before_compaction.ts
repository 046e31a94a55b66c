import { steering } from "../brief/steering.ts";
import { historyAsText } from "../gate/digest_lines.ts";
import type { Impending, Outcome } from "../hosts/hooks.ts";
import { toldOf } from "../session/gauge.ts";
import { CompactionState } from "../session/compaction_state.ts";
import { beginCompaction, refusalAfter, refusalIn, rule } from "./at_gate.ts";
import { awaitLag, claim, type EventOf, type HookContext } from "./context.ts";

/** Before a compaction: lets the provider rule on it, files its receipt, and steers the summary. */
export async function beforeCompaction(
  event: EventOf<"before_compaction">,
  context: HookContext,
): Promise<Outcome | void> {
  const { session, session: { host }, settings } = context;
  const state = new CompactionState(session);
  await state.awaitPrevious();
  const ruled = state.isHandedOver;
  if (!claim(context, `compact ${event.occasion}`)) return;
  beginCompaction(context);

  if (!ruled && (settings.provider || host.sessions.storage.extentOf(session.path))) {
    const refusal = await gate(event, context).catch((error) => refusalAfter(error, context));
    if (refusal) return refusal;
  }
  if (host.hooks.steerable && settings.steer) {
    return { steering: steering({ userInstructions: event.instructions.trim() !== "" }) };
  }
}

async function gate(
  { trigger, instructions }: Impending,
  context: HookContext,
): Promise<Outcome | undefined> {
  const { session, settings } = context;
  if (settings.provider) await awaitLag(session);
  const { path = "local", resets = false } =
    await session.host.hooks.nextCompaction?.(session.path, toldOf(session).launch) ?? {};
  // A replacement waits on disk for the next hook, so it needs leave to store the user's words.
  const mayReplace = resets && settings.user_quotes;
  const ruling = await rule(context, { occasion: { trigger, instructions, path, mayReplace } });
  if (ruling.verdict.replacement) {
    const replacement = { text: historyAsText(ruling.verdict.replacement.items), offset: ruling.offset };
    beginCompaction(context, { held: ruling.replacement?.held, replacement });
  }
  return refusalIn(ruling);
}
