import type { StashChange } from "./deeds.ts";
import { hasOption, operandsOf } from "./options.ts";
import type { SettledScene } from "./scene.ts";
import { isGit, isKnown, type Step } from "./step.ts";

const STASHED = /^Saved working directory /m;
/** After a conflict the changes are back too, although the stash is kept. */
const POPPED = /^(?:Dropped (?:refs\/)?stash@|The stash entry is kept)/m;

/** With its index kept, what stays is the work that is about to be committed. */
const stashes = (step: Step): boolean =>
  isGit(step, "stash") && /^(?:push$|save$|-)/.test(step.args[1] ?? "push") &&
  !hasOption(step.args, /^(?:-k|--keep-index|-h|--help)$/);
const pops = (step: Step): boolean => isGit(step, "stash") && /^(?:pop|apply)$/.test(step.args[1] ?? "");
const checksOut = (step: Step): boolean => isGit(step, "checkout", "switch");
/** `checkout main` and `checkout HEAD~1 -- a.ts`, but not a new branch, `checkout -- a.ts` or `checkout a.ts` */
const visits = (step: Step): boolean =>
  checksOut(step) && !hasOption(step.args, /^(?:-q?[bBcC]|--create)$/) && step.args[1] !== "--" &&
  !/^(?:\.|HEAD)$|\.[a-z]+$/.test(operandsOf(step.args)[1] ?? "");

/** The steps that run while the work is stashed or another state is checked out, in a line that then comes back. */
export function onDetour(steps: readonly Step[]): Set<Step> {
  const between = (leaves: typeof pops, returns: typeof pops): Step[] => {
    const found: Step[] = [];
    let pending: Step[] | undefined;
    for (const step of steps) {
      if (pending && returns(step)) {
        for (const earlier of pending) found.push(earlier);
        pending = undefined;
      } else if (leaves(step)) pending ??= [];
      else pending?.push(step);
    }
    return found;
  };
  return new Set([...between(stashes, pops), ...between(visits, checksOut)]);
}

/** In `git stash && npm test && git stash pop`, a failure leaves the work stashed. */
function isSkippedPop(step: Step, { outcomes, output, exitCode }: SettledScene): boolean {
  if (!pops(step) || POPPED.test(output)) return false;
  const { ran } = outcomes.get(step)!;
  return ran === false || !!exitCode && !ran && step.args.join(" ") === "stash pop";
}

/** The step with which a line leaves the work stashed, or brings back what an earlier line has stashed. */
export function stashOf(
  scene: SettledScene,
): { step: Step; change: StashChange } | undefined {
  const { steps, outcomes, output, isScratch } = scene;
  const own = steps.filter((step) => (stashes(step) || pops(step)) && !isScratch(step.directory));
  const [step, next] = own;
  if (!step || !isKnown(step.directory) || own.length > 2 || next && !isSkippedPop(next, scene)) {
    return undefined;
  }
  const action = pops(step) ? "pop" : "push";
  const done = (action === "pop" ? POPPED : STASHED).test(output) ||
    outcomes.get(step)!.ok && !output.includes("No local changes to save");
  return done ? { step, change: { action, directory: step.directory } } : undefined;
}
