import type { Outcome } from "../hosts/hooks.ts";
import { CompactionState } from "../session/compaction_state.ts";
import { sessionNamed } from "../session/locate.ts";
import { beginCompaction, refusalAfter, refusalIn, rule } from "./at_gate.ts";
import { awaitLag, type EventOf, type HookContext } from "./context.ts";

/** A host offers its live history: replaces it, refuses, or with no outcome leaves the compaction to the host. */
export async function onHandover(event: EventOf<"handover">, context: HookContext): Promise<Outcome | void> {
  const state = new CompactionState(context.session);
  // With the plugin installed too, its mod runs inside ours, or ours inside its.
  if (!context.settings.provider || state.isHandedOver) return;
  if (event.early) return { refusal: "the provider rules when the compaction is due" };
  const outcome = await gate(event, context).catch((error) => refusalAfter(error, context));
  return outcome ?? state.handOver();
}

async function gate(
  { trigger, instructions, handover }: EventOf<"handover">,
  given: HookContext,
): Promise<Outcome | undefined> {
  // Before the look-up: a new session's transcript may not be there yet.
  await awaitLag(given.session);
  const context = given.session.path ? given : { ...given, session: await sessionNamed(given.session.id) };
  const ruling = await rule(context, {
    handover,
    occasion: { trigger, instructions, path: "local", mayReplace: true },
  });
  if (!ruling.replacement) return refusalIn(ruling);
  beginCompaction(context, { held: ruling.replacement.held, caughtUp: true });
  return { replacement: ruling.replacement.native };
}
