import type { Outcome } from "../hosts/hooks.ts";
import { sessionNamed } from "../session/locate.ts";
import { updateRecord } from "../session/update_record.ts";
import { awaitLag, claim, type EventOf, type HookContext, ONE_HOOK, pinnedFlag } from "./context.ts";

/** Within the ten seconds that the hook is installed with. */
const PATIENCE_MS = 6000;

/** Gives a subagent the user's pins, and nothing else of its parent's. */
export async function onSubagent(
  { agent }: EventOf<"subagent">,
  context: HookContext,
): Promise<Outcome | void> {
  const { settings: { restore, user_quotes }, part } = context;
  if (!restore || part > 1) return;
  const deadline = Date.now() + PATIENCE_MS;
  const session = context.session.path ? context.session : await sessionNamed(context.session.id);
  await awaitLag(session, pinnedFlag(session).age - session.host.hooks.lagMs);
  if (!session.host.sessions.storage.extentOf(session.path)) return;
  const { handoff, unread } = await updateRecord({ ...session, cached: user_quotes }, {
    quotes: true,
    lean: true,
    deadline,
  });
  // What was not read may have ended a pin.
  if (unread > 0) throw new Error("there was no time to read the pins for a subagent");
  if (handoff.pins.length === 0 || !claim(context, `subagent ${agent}`)) return;
  return { context: (await import("../brief/subagent_pins.ts")).subagentPins(handoff, ONE_HOOK.bytes) };
}
