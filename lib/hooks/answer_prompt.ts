import type { Outcome } from "../hosts/hooks.ts";
import { linkFlag } from "../session/links.ts";
import { skillFacts } from "../session/skill_facts.ts";
import { awaitLag, claim, type EventOf, type HookContext, ONE_HOOK } from "./context.ts";
import { inherit } from "./inherit.ts";

/** Within the ten seconds that a prompt's hook is installed with. */
const PATIENCE_MS = 6000;

const NO_LINK =
  "No cleared session waits to be brought back here. To go on from any session, run in a terminal: " +
  "prep-compact continue SESSION";

/**
 * Answers a prompt that approves a plan, or that runs our skill with an `argument`. The facts come from here
 * and not from the skill's text, which a host may put back after a compaction, when they no longer hold.
 */
export async function answerPrompt(
  { planner, argument, occasion }: EventOf<"prompt"> & { argument?: string },
  context: HookContext,
): Promise<Outcome | undefined> {
  const { session, settings } = context;
  const deadline = Date.now() + PATIENCE_MS;
  if (!claim(context, `answer ${occasion}`)) return undefined;
  if (planner) {
    const link = settings.restore ? await planner() : undefined;
    return link && inherit(link, { ...context, ...ONE_HOOK, deadline });
  }
  if (argument?.toLowerCase() === "continue") {
    const flag = linkFlag(session.key);
    const waiting = flag.get();
    if (!waiting?.offered) return { notice: NO_LINK };
    const outcome = await inherit(waiting.link, { ...context, ...ONE_HOOK, deadline });
    flag.clear();
    return outcome;
  }
  const written = session.host.sessions.storage.extentOf(session.path)?.modified;
  if (!written) return undefined;
  await awaitLag(session, Date.now() - written - session.host.hooks.lagMs);
  return { context: await skillFacts(session, { settings, deadline }) };
}
