import type { Handoff, UserLine } from "../model/handoff.ts";
import { clipEnd } from "../text/clip.ts";
import { isAcknowledgement } from "../text/cues.ts";
import { subjectTerms } from "../text/terms.ts";
import { asksOf, gistOf, isTask, latestAsk, standsAlone } from "./asks.ts";
import { callCount, currentLines, liveTodos, planIsLive } from "./view.ts";

const LOOK_BACK = 20;
/** A task is more than a chore once its words and the calls that it led to add up to this. */
const SUBSTANTIAL = 10;
/** `No wait, don't do that.`, `We're staying on jest. Revert that.` */
const WITHDRAWS =
  /\b(?:(?:do(?:n['’]?t| not) do|revert|undo|cancel|scratch|forget(?: about)?) (?:all (?:of )?)?(?:that|it|this)(?=\s*(?:$|[.,;!]))|never ?mind)/i;

/** The open turn's work, if a channel, a schedule or another session set it. */
export function assignmentOf(handoff: Handoff): string | undefined {
  const current = currentLines(handoff);
  const sent = current.some(({ who }) => who === "user")
    ? undefined
    : current.findLast(({ who }) => who === "other");
  return sent?.who === "other" ? `${clipEnd(sent.text, 240)} (from ${sent.by})` : undefined;
}

/** The latest task of some substance, or else the largest. Follow-ups count towards the task before them. */
function mainTask(handoff: Handoff, { first, recent }: ReturnType<typeof asksOf>): UserLine | undefined {
  const asks = recent.slice(-LOOK_BACK);
  const callsBetween = (ask: UserLine, next?: UserLine): number =>
    (next?.calls ?? callCount(handoff)) - (ask.calls ?? 0);
  // In any language, a statement that set off a long turn was a task.
  const setOffWork = (ask: UserLine): boolean =>
    !/[?？]|^(?:I|(?:[Qq]uick )?[Qq]uestion)\b/.test(ask.text) &&
    callsBetween(ask, asks[asks.indexOf(ask) + 1]) >= SUBSTANTIAL;
  const subjects = asks.filter((ask) => ask === first || standsAlone(ask));
  const tasks = subjects.map((ask, at) => ({
    ask,
    size: callsBetween(ask, subjects[at + 1]) +
      Math.min(subjectTerms(ask.text.slice(0, 400)).length, SUBSTANTIAL - 2),
  })).filter(({ ask }) => ask === first || isTask(ask) || setOffWork(ask));
  const enough = Math.min(SUBSTANTIAL, Math.max(...tasks.map(({ size }) => size)));
  return tasks.findLast(({ size }) => size >= enough)?.ask;
}

/** What the work is for, in words that stand alone: the open work, or else what the session has been about. */
export function goalOf(handoff: Handoff): string {
  const { first, recent } = asksOf(handoff);
  const latest = latestAsk(recent);
  const current = currentLines(handoff);
  const goesOn = handoff.agents.length > 0 || liveTodos(handoff).length > 0;
  const open = latest && (goesOn || current.some(({ who }) => who === "user"));
  const plan = handoff.plan && (planIsLive(handoff) || !first)
    ? `carry out the plan "${handoff.plan.title}"`
    : "";
  const set = handoff.goal ? clipEnd(handoff.goal, 400) : assignmentOf(handoff) ?? plan;
  // An answer, or a message in mid-turn, belongs to the request before it.
  const inHand = open
    ? recent.findLast(({ via, context, text }) =>
      via === "command" || via === "prompt" && !context && !isAcknowledgement(text)
    )
    : undefined;
  const anchor = set
    ? undefined
    : inHand && standsAlone(inHand)
    ? inHand
    : mainTask(handoff, { first, recent }) ?? first;
  const isNew = open && latest !== anchor && latest.text !== handoff.goal;
  const lastWords = handoff.story.findLast(({ who }) => who === "user");
  // A "not yet" holds until the user speaks again, or the work has begun all the same.
  const holds = (ask: UserLine): boolean =>
    current.includes(ask) || ask === lastWords && handoff.changed_step <= (ask.step ?? 0);
  const gist = (ask: UserLine, length?: number): string => gistOf(ask, { length, past: !holds(ask) });
  const reaction = anchor && recent.includes(anchor) ? recent[recent.indexOf(anchor) + 1] : undefined;
  const then = reaction && !(isNew && reaction === latest) ? gist(reaction, 160) : "";
  return [
    set || anchor && gist(anchor) || "not stated yet",
    WITHDRAWS.test(then) && `Then: ${then}`,
    isNew && `Now: ${gist(latest, 160)}`,
    anchor && first && first !== anchor && `The session began with: ${gist(first, 160)}`,
  ].filter(Boolean).join(" — ");
}
