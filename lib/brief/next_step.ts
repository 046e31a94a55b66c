import type { Check, Handoff, Todo } from "../model/handoff.ts";
import { isOpen } from "../record/turn.ts";
import { clipEnd } from "../text/clip.ts";
import { sentencesOf } from "../text/passages.ts";
import { oneLine } from "../text/plain.ts";
import { asks, gistOf, latestAsk } from "./goal.ts";
import { code, listed, slotText } from "./slot_text.ts";
import { isScratch, lastChange, shortPath } from "./view.ts";

/** The failure that matters now: one that no later pass, on changed files, has put in doubt. */
export function standingFailure(handoff: Handoff): Check | undefined {
  const latestPass = handoff.checks.findLast(({ status }) => status === "passed" || status === "stale");
  const since = Math.min(latestPass?.step ?? 0, lastChange(handoff));
  return handoff.checks.findLast(({ status, step }) => status === "failed" && step > since);
}

/** What only the user can move on. */
function waitFor({ waiting, turn }: Handoff, working: boolean): string | undefined {
  const asked = waiting.find(({ kind }) => kind !== "denied") ?? (working ? undefined : waiting.at(-1));
  if (asked?.kind === "question") {
    return `wait for the user's answer to: ${slotText(clipEnd(asked.text, 240))}`;
  }
  if (asked?.kind === "plan") return `wait for the user to approve the plan "${slotText(asked.text)}"`;
  if (asked) return `ask the user how to go on, as they refused ${slotText(asked.text)}`;
  return turn.state === "interrupted"
    ? "ask the user how to go on, as they interrupted the last turn"
    : undefined;
}

/** The step of a turn that is under way, or of a list with todos left. */
function goOn(handoff: Handoff, todo: Todo | undefined): string {
  const { turn, files, steps, cwd } = handoff;
  if (todo && /^(?:run|edit|inspect|ask|wait) /i.test(todo.text)) {
    return slotText(clipEnd(todo.text, 200)).replace(/^\w+/, (verb) => verb.toLowerCase());
  }
  const latest = isOpen(turn) ? latestAsk(asks(handoff)) : undefined;
  const task = todo ? clipEnd(todo.text, 200) : latest && gistOf(latest);
  // A long request stands in the goal already.
  const aim = task && (todo || task.length <= 100)
    ? `finish "${slotText(task)}"`
    : `finish the ${task ? "latest request" : "goal"}`;
  const inHand =
    files.filter(({ path, action, step }) =>
      action !== "deleted" && step > turn.step && !isScratch(path, cwd)
    )
      .sort((a, b) => b.step - a.step)[0];
  const said = isOpen(turn) ? sentencesOf(oneLine(turn.reply)).at(-1) : undefined;
  const clue = said ? ` (last said: "${slotText(clipEnd(said, 160))}")` : "";
  if (!inHand) return `inspect ${turn.reply ? "the latest results" : "the request"} and ${aim}${clue}`;
  const verb = inHand.action !== "read" && inHand.step === steps ? "edit" : "inspect";
  return `${verb} ${slotText(shortPath(inHand.path, cwd))} to ${aim}${clue}`;
}

/** The next step that the evidence supports. It starts with edit, run, inspect, ask or wait. */
export function nextStep(handoff: Handoff): string {
  const { todos, turn, checks, request_count, agents } = handoff;
  const working = isOpen(turn) || turn.state === "resumed";
  const waits = waitFor(handoff, working);
  if (waits) return waits;

  const changedAt = lastChange(handoff);
  const failure = standingFailure(handoff);
  const todo = todos.find(({ status }) => status === "in_progress") ?? todos[0];
  const after = todo ? `, then finish "${slotText(clipEnd(todo.text, 200))}"` : "";
  // A failure from before the request in hand is not what that request asks about.
  if (failure && (failure.step > turn.step || !working && failure === checks.at(-1))) {
    if (changedAt > failure.step) return `run ${code(failure)}, which failed before the last edit${after}`;
    return `inspect why ${code(failure)} fails${
      failure.evidence ? ` (${slotText(failure.evidence)})` : ""
    }${after}`;
  }
  if (agents.length > 0 && !(working && todo)) {
    return `wait for ${listed(agents.map(({ description }) => `agent "${description}"`))}${after}`;
  }
  const due = failure ??
    ((checks.at(-1)?.step ?? 0) < changedAt
      ? checks.findLast(({ status }) => status === "stale")
      : undefined);
  if (working || todo) return goOn(handoff, todo) + (due ? `, then run ${code(due)}` : "");
  if (due) return `run ${code(due)}, as ${failure ? "it failed last time" : "files changed after it passed"}`;
  return `ask the user what comes next${request_count > 0 ? ", as the last request is answered" : ""}`;
}
