import type { Handoff } from "../model/handoff.ts";
import { counted } from "../text/measure.ts";
import { isScratch, isWithin, nameOf } from "../text/paths.ts";
import { constraintsOf } from "./constraints.ts";
import { goalOf } from "./goal.ts";
import { nextStep, standingFailure, verifyingCheck } from "./next_step.ts";
import { code, listed, slotText } from "./slot_text.ts";
import {
  changedFiles,
  effectsIn,
  isStashed,
  liveTodos,
  planIsLive,
  readFiles,
  resultOf,
  shortPath,
  waitingIn,
} from "./view.ts";

const MOST_FILES = 10;
const MOST_EFFECTS = 4;
/** Files that were only read fill the list up to this. */
const FEWEST_FILES = 5;

/** The plan, then the changed files, newest first, with those that the goal names before all others. */
function filesOf(handoff: Handoff, goal: string): string {
  const changed = changedFiles(handoff).filter(({ action }) => action !== "deleted").map(({ path }) => path);
  const read = readFiles(handoff).map(({ path }) => path).filter((path) => !isScratch(path, handoff.cwd));
  const isNamed = (path: string): boolean => nameOf(path).includes(".") && goal.includes(nameOf(path));
  const plan = planIsLive(handoff) && handoff.plan?.path ? [handoff.plan.path] : [];
  const own = new Set([...plan, ...changed.filter(isNamed), ...changed, ...handoff.agent_files]);
  const others = new Set([...read.filter(isNamed), ...read.slice(0, Math.max(0, FEWEST_FILES - own.size))]);
  const names = [...new Set([...own, ...others])].map((path) =>
    shortPath(path, handoff.cwd) + (own.has(path) ? "" : " (read)")
  );
  return listed(names, MOST_FILES);
}

function fields(values: Record<string, string | undefined>, glue: { key: string; field: string }): string {
  return Object.entries(values).filter(([, value]) => value).map(([key, value]) => key + glue.key + value)
    .join(glue.field);
}

/** The draft, without `/compact`: one line, in which every slot has evidence in the handoff. */
export function composeDraft(handoff: Handoff): string {
  const { notes, agents, branch, worktree, work_directory } = handoff;
  const goal = goalOf(handoff);
  const changed = changedFiles(handoff);
  const isThere = changed.some(({ path }) => !work_directory || isWithin(path, work_directory));
  const shown = standingFailure(handoff) ?? verifyingCheck(handoff);
  const place = `${branch ? ` on ${branch}` : ""}${
    worktree ? ` in worktree ${worktree}` : work_directory ? ` in ${work_directory}` : ""
  }`;
  const refused = waitingIn(handoff).filter(({ kind }) => kind === "denied").map(({ text }) =>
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
      // A command may have changed files that no result names, so none on record is not "no edits".
      changes: changed.length > 0
        ? slotText(
          `${counted(changed.length, "file")}${isThere ? place : ""}${
            isStashed(handoff) ? ", some put away with git stash" : ""
          }`,
        )
        : undefined,
      place: isThere ? undefined : slotText(place),
      done: listed([...new Set(effectsIn(handoff).reverse())], MOST_EFFECTS),
      tests: shown && resultOf(shown, handoff),
      verify: shown && code(shown, handoff.cwd),
      in_progress: listed(liveTodos(handoff).map(({ text }) => text)),
      agents: listed([
        ...agents.map(({ id, description }) => `${description}${id ? ` (${id})` : ""}`),
        ...handoff.background.map(({ id, type = "command", command }) => `${type} ${id}: ${command}`),
      ]),
    }, inner),
  }, { key: ": ", field: " | " });
}
