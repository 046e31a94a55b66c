import { type BriefOptions, inventory } from "../brief/brief.ts";
import { planIsLive } from "../brief/view.ts";
import type { Outcome } from "../hosts/hooks.ts";
import type { Link } from "../model/entry.ts";
import type { Handoff } from "../model/handoff.ts";
import { isOpen } from "../record/turn.ts";
import { isRewritten } from "../session/ancestors.ts";
import { firstBrief, readAncestor } from "../session/inherit.ts";
import type { WaitingLink } from "../session/links.ts";
import { claim, compactionDeadline, type HookContext, skillCommand, turnDeadline } from "./context.ts";

/** Gives a session the brief of the one that it goes on from. */
export async function inherit(
  link: Link,
  { session, settings, part, deadline, ...size }: HookContext & Partial<BriefOptions> & {
    deadline: number;
    movedTo?: string;
  },
): Promise<Outcome> {
  if (isRewritten(link)) {
    const notice =
      "The earlier session has been changed since, so nothing was carried over. Continue it again.";
    return { notice: part === 1 ? notice : undefined };
  }
  const reading = await readAncestor(link, { settings, deadline });
  const { parts } = await firstBrief(session, { link, reading, settings, ...size });
  const notice = `Carried over the earlier session's record: ${inventory(reading.handoff) || "its story"}.`;
  return { context: parts[part - 1], notice: part === 1 ? notice : undefined };
}

function hasOpenWork(handoff: Handoff): boolean {
  const { turn, goal, todos, waiting } = handoff;
  return isOpen(turn) || turn.state === "interrupted" || goal !== null || todos.length + waiting.length > 0 ||
    planIsLive(handoff);
}

/** Tells the user how to get back what a typed `/clear` has left behind, if that is anything that still holds. */
async function offer(link: Link, { session, settings }: HookContext): Promise<Outcome | undefined> {
  const { handoff } = await readAncestor(link, { settings, deadline: turnDeadline() });
  const pins = handoff.pins.length > 0;
  const left = [...pins ? ["pins"] : [], ...hasOpenWork(handoff) ? ["open work"] : []].join(" and ");
  if (!left) return undefined;
  return {
    notice: `The cleared session had ${left}. Type ${skillCommand(session)} continue to bring ${
      pins ? "them" : "it"
    } back.`,
  };
}

/** At the start of a session for which a link waits. */
export async function inheritAtStart(
  { link, offered, movedTo }: WaitingLink,
  context: HookContext,
): Promise<Outcome | void> {
  const { session, part, alone } = context;
  if (offered && part > 1 || !claim(context, "inherit")) return;
  const outcome = offered ? await offer(link, context) : await inherit(link, {
    ...context,
    movedTo,
    deadline: compactionDeadline(session),
    ...alone && { parts: 1 },
  });
  return { ...outcome, notice: outcome?.notice && `prep-compact: ${outcome.notice}` };
}
