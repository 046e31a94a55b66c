import { basename } from "node:path";
import type { Check, Handoff } from "../model/handoff.ts";
import { clipEnd } from "../text/clip.ts";
import { counted } from "../text/measure.ts";
import { inert, oneLine } from "../text/plain.ts";
import { asks, constraintsOf, gistOf, goalOf } from "./goal.ts";
import { changedFiles, lastChange, planIsLive, readFiles, resultOf, shortPath } from "./view.ts";

const MOST_FILES = 10;
const MOST_LISTED = 5;

/** Text that cannot pass for the draft's separators. */
function slotText(text: string): string {
  return inert(oneLine(text)).replaceAll("|", "¦").replace(/;(?= ?\w+=)/g, ",");
}

/** A command as it can be run: a `|` inside an argument, as in a test filter, is no separator. */
function code({ core }: Check): string {
  return `\`${slotText(core).replace(/(?<=\S)¦(?=\S)/g, "|")}\``;
}

function listed(entries: readonly string[], most = MOST_LISTED): string {
  const more = entries.length > most ? ` (+${entries.length - most} more)` : "";
  return entries.slice(0, most).map((entry) => slotText(clipEnd(entry, 200))).join(", ") + more;
}

/** The failure that matters now: the latest check, or one that nothing has changed since. */
function standingFailure(handoff: Handoff): Check | undefined {
  const latestPass = handoff.checks.findLast(({ status }) => status !== "failed" && status !== "unknown");
  return handoff.checks.findLast(({ status, step }) =>
    status === "failed" && (step > (latestPass?.step ?? 0) || step > lastChange(handoff))
  );
}

function nextStep(handoff: Handoff): string {
  const { waiting, todos, agents, turn, checks, cwd } = handoff;
  const working = turn.state === "working" || turn.state === "resumed";
  const asked = waiting.find(({ kind }) => kind !== "denied") ?? (working ? undefined : waiting.at(-1));
  if (asked?.kind === "question") {
    return `wait for the user's answer to: ${slotText(clipEnd(asked.text, 240))}`;
  }
  if (asked?.kind === "plan") return `wait for the user to approve the plan "${slotText(asked.text)}"`;
  if (asked) return `ask the user how to go on, as they refused ${slotText(asked.text)}`;
  if (turn.state === "interrupted") return "ask the user how to go on, as they interrupted the last turn";
  if (agents.length > 0) {
    return `wait for ${listed(agents.map(({ description }) => `agent "${description}"`))}`;
  }

  const changed = changedFiles(handoff).find(({ action }) => action !== "deleted");
  const failure = standingFailure(handoff);
  const todo = todos.find(({ status }) => status === "in_progress") ?? todos[0];
  const latest = asks(handoff).at(-1);
  const task = todo ? `finish "${slotText(clipEnd(todo.text, 200))}"` : "";
  const after = task && `, then ${task}`;
  if (failure && lastChange(handoff) > failure.step) {
    return `run ${code(failure)}, which failed before the last edit${after}`;
  }
  if (failure && (working || failure === checks.at(-1))) {
    return `inspect why ${code(failure)} fails${
      failure.evidence ? ` (${slotText(failure.evidence)})` : ""
    }${after}`;
  }
  const stale = checks.findLast(({ status }) => status === "stale");
  const unchecked = stale && (checks.at(-1)?.step ?? 0) < lastChange(handoff);
  if (working || todo) {
    const inHand = handoff.files.filter(({ action, step }) => action !== "deleted" && step > turn.step)
      .sort((a, b) => b.step - a.step)[0];
    const where = inHand
      ? slotText(shortPath(inHand.path, cwd))
      : changed && todo
      ? "the changed files"
      : "the project";
    const request = turn.state === "working" && latest
      ? `finish "${slotText(gistOf(latest, 120))}"`
      : "finish the goal";
    const verb = inHand && inHand.action !== "read" && inHand.step === handoff.steps ? "edit" : "inspect";
    return `${verb} ${where} to ${task || request}${unchecked ? `, then run ${code(stale)}` : ""}`;
  }
  if (unchecked) return `run ${code(stale)}, as files changed after it passed`;
  return `ask the user what comes next${latest ? ", as the last request is answered" : ""}`;
}

/** The plan, then the changed files, newest first, with those that the goal names before all others. */
function filesOf(handoff: Handoff, goal: string): string {
  const changed = changedFiles(handoff).filter(({ action }) => action !== "deleted").map(({ path }) => path);
  const read = readFiles(handoff).map(({ path }) => path);
  const named = [...changed, ...read].filter((path) =>
    basename(path).includes(".") && goal.includes(basename(path))
  );
  const plan = planIsLive(handoff) && handoff.plan?.path ? [handoff.plan.path] : [];
  const own = new Set([...plan, ...named, ...changed, ...handoff.agent_files]);
  const paths = new Set([...own, ...read.slice(0, Math.max(0, MOST_LISTED - own.size))]);
  return listed([...paths].map((path) => shortPath(path, handoff.cwd)), MOST_FILES);
}

function fields(values: Record<string, string | undefined>, glue: { key: string; field: string }): string {
  return Object.entries(values).filter(([, value]) => value).map(([key, value]) => key + glue.key + value)
    .join(glue.field);
}

/** The draft, without `/compact`: one line, in which every slot has evidence in the handoff. */
export function composeDraft(handoff: Handoff): string {
  const { notes, checks, todos, agents, branch, worktree } = handoff;
  const goal = goalOf(handoff);
  const changed = changedFiles(handoff).length;
  const failure = standingFailure(handoff);
  const shown = failure ?? checks.findLast(({ status }) => status !== "unknown") ?? checks.at(-1);
  const place = `${branch ? ` on ${branch}` : ""}${worktree ? ` in worktree ${worktree}` : ""}`;
  const refused = handoff.waiting.filter(({ kind }) => kind === "denied").map(({ text }) =>
    `the user refused ${text}`
  );
  const constraints = constraintsOf(handoff, goal).filter((rule) => !notes.constraints.includes(rule));
  const inner = { key: "=", field: "; " };
  const noted = (text: string): string[] =>
    text ? [text.includes("(agent's note)") ? text : `${text} (agent's note)`] : [];
  return fields({
    goal: slotText(goal),
    next: nextStep(handoff),
    files: filesOf(handoff, goal),
    decisions: fields({
      decided: slotText(noted(notes.decided).join("")),
      constraints: slotText([...constraints, ...noted(notes.constraints)].join(" / ")),
      blockers: slotText([...refused, ...noted(notes.blockers)].join(" / ")),
    }, inner),
    state: fields({
      changes: changed > 0
        ? slotText(`${counted(changed, "file")}${place}`)
        : place && slotText(`no edits${place}`),
      tests: shown && resultOf(shown, lastChange(handoff)),
      verify: shown && code(shown),
      in_progress: listed(todos.map(({ text }) => text)),
      agents: listed(agents.map(({ id, description }) => `${description}${id ? ` (${id})` : ""}`)),
    }, inner),
  }, { key: ": ", field: " | " });
}
