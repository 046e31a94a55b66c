import type { Check, Handoff, Todo } from "../model/handoff.ts";
import { isOpen } from "../record/turn.ts";
import { clipEnd } from "../text/clip.ts";
import { sentencesOf } from "../text/passages.ts";
import { isSamePath, isScratch, isWithin } from "../text/paths.ts";
import { oneLine } from "../text/plain.ts";
import { asksOf, gistOf, latestAsk } from "./asks.ts";
import { assignmentOf } from "./goal.ts";
import { code, listed, slotText } from "./slot_text.ts";
import { callCount, liveTodos, planIsLive, shortPath, waitingIn } from "./view.ts";

/** `go test -run Tax`, `pytest -k tax`, `pytest a.py::test_tax` */
const FILTERED = / (?:-run|-k|-t|--(?:filter|grep|tests|testNamePattern))[ =]|::/;
/** After more calls than this, what the agent announced is probably done. */
const FRESH_CALLS = 3;

/** Whether a check covers less than an earlier one. The same command can only have run in another directory. */
function fallsShort(check: Check, of: Check): boolean {
  return FILTERED.test(check.core) && !FILTERED.test(of.core) || check.core.startsWith(`${of.core} `) ||
    check.core === of.core;
}

/** The failure that matters now: one that no later check has put in doubt, on changed files or in another environment. */
export function standingFailure({ checks, changed_step }: Handoff): Check | undefined {
  const doubts = (later: Check, failure: Check): boolean =>
    later.status !== "failed" && (changed_step >= failure.step && !fallsShort(later, failure) ||
      isSamePath(later.directory, failure.directory) && later.core.endsWith(` ${failure.core}`));
  return checks.findLast((check, at) =>
    check.status === "failed" && !checks.slice(at + 1).some((later) => doubts(later, check))
  );
}

/** The check that verifies the work. Tests verify more than a linter does, and all of them more than a few. */
export function verifyingCheck({ checks }: Handoff): Check | undefined {
  const tests = checks.filter(({ core }) => /test|spec|jest|run check/.test(core));
  return tests.findLast(({ core, status }) => status !== "failed" && !FILTERED.test(core)) ?? tests.at(-1) ??
    checks.at(-1);
}

/** The step of the latest change to a known file. */
function lastEdit({ files, cwd }: Handoff): number {
  return files.reduce(
    (latest, { action, path, step }) =>
      action === "read" || isScratch(path, cwd) ? latest : Math.max(latest, step),
    0,
  );
}

/** What only the user can move on. */
function waitFor(handoff: Handoff, working: boolean): string | undefined {
  const [waiting, { turn }] = [waitingIn(handoff), handoff];
  // A question with an id does not hold the work up.
  const asked =
    waiting.find(({ kind, id, passed_over }) => kind !== "denied" && !(id && (working || passed_over))) ??
      (working ? undefined : waiting.findLast(({ kind }) => kind === "denied"));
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
  const { turn, files, steps, cwd, story } = handoff;
  if (todo && /^(?:run|edit|inspect|ask|wait) /i.test(todo.text)) {
    return slotText(clipEnd(todo.text, 200)).replace(/^\w+/, (verb) => verb.toLowerCase());
  }
  const latest = isOpen(turn) ? latestAsk(asksOf(handoff).recent) : undefined;
  const task = todo?.text ?? assignmentOf(handoff) ??
    (planIsLive(handoff) ? handoff.plan?.title : latest && gistOf(latest, { length: 140 })) ?? handoff.goal;
  const aim = task ? `"${slotText(clipEnd(task, 240))}"` : "the work in hand";
  const last = story.at(-1);
  // The user's words may have turned the work away from a file, and a commit or a push has finished with it.
  const since = last?.who === "done" ? Infinity : Math.max(turn.step, latest?.step ?? 0, steps - 2);
  const inHand =
    files.filter(({ path, action, step }) =>
      action !== "deleted" && step > since && !isScratch(path, cwd) &&
      (action !== "read" || isWithin(path, cwd ?? ""))
    ).sort((a, b) => b.step - a.step)[0];
  const isFresh = last?.who === "agent" && callCount(handoff) - (last.calls ?? 0) <= FRESH_CALLS;
  const said = isFresh && (isOpen(turn) || turn.state === "resumed")
    ? sentencesOf(oneLine(turn.reply)).at(-1)
    : undefined;
  const clue = said ? ` (last said: "${slotText(clipEnd(said, 200))}")` : "";
  if (!inHand) {
    return turn.acted
      ? `inspect the latest tool output and go on with ${aim}${clue}`
      : `inspect the project and start on ${aim}`;
  }
  const verb = inHand.action === "read" ? "inspect" : "edit";
  return `${verb} ${slotText(shortPath(inHand.path, cwd))} to finish ${aim}${clue}`;
}

/** The next step that the evidence supports. It starts with edit, run, inspect, ask or wait. */
export function nextStep(handoff: Handoff): string {
  const { turn, checks, agents } = handoff;
  const working = isOpen(turn) || turn.state === "resumed" || handoff.goal !== null;
  const waits = waitFor(handoff, working);
  if (waits) return waits;

  const { changed_step: changedAt, cwd } = handoff;
  const failure = standingFailure(handoff);
  const live = liveTodos(handoff);
  const todo = live.find(({ status }) => status === "in_progress") ?? live[0];
  const after = todo ? `, then finish "${slotText(clipEnd(todo.text, 200))}"` : "";
  // A failure from before the request in hand is not what that request asks about.
  if (failure && (failure.step > turn.step || !working && failure === checks.at(-1))) {
    if (changedAt > failure.step) {
      return `run ${code(failure, cwd)}, which failed before the last change${after}`;
    }
    return `inspect why ${code(failure, cwd)} fails${
      failure.evidence ? ` (${slotText(failure.evidence)})` : ""
    }${after}`;
  }
  if (agents.length > 0 && !(working && (todo || lastEdit(handoff) > turn.step))) {
    return `wait for ${listed(agents.map(({ description }) => `agent "${description}"`))}${after}`;
  }
  const verifying = verifyingCheck(handoff);
  const isDue = verifying?.status === "stale" && (checks.at(-1)?.step ?? 0) < lastEdit(handoff);
  const due = failure ?? (isDue ? verifying : undefined);
  if (working || todo) return goOn(handoff, todo) + (due ? `, then run ${code(due, cwd)}` : "");
  if (due) {
    return `run ${code(due, cwd)}, as ${failure ? "it failed last time" : "files changed after it passed"}`;
  }
  return "ask the user what comes next";
}
