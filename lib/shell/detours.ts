import type { Deeds } from "./deeds.ts";
import { hasOption } from "./options.ts";
import type { SettledScene } from "./scene.ts";
import { isGit, type Step } from "./step.ts";

/** With its index kept, what stays is the work that is about to be committed. */
const stashes = (step: Step): boolean =>
  isGit(step, "stash") && /^(?:push$|save$|-)/.test(step.args[1] ?? "push") &&
  !hasOption(step.args, /^(?:-k|--keep-index|-h|--help)$/);
const pops = (step: Step): boolean => isGit(step, "stash") && /^(?:pop|apply)$/.test(step.args[1] ?? "");
const switches = (step: Step): boolean => isGit(step, "checkout", "switch");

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
  return new Set([...between(stashes, pops), ...between(switches, switches)]);
}

/** Whether a line leaves the work stashed, or brings back what an earlier one has stashed. */
export function stashOf({ steps, outcomes, output, isScratch }: SettledScene): Deeds["stash"] {
  const own = steps.filter((step) => (stashes(step) || pops(step)) && !isScratch(step.directory));
  const [step] = own;
  if (!step || own.length > 1 || !outcomes.get(step)!.ok) return undefined;
  return pops(step) ? "popped" : output.includes("No local changes to save") ? undefined : "pushed";
}
