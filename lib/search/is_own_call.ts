import { HOLE } from "../shell/step.ts";
import { walk } from "../shell/walk.ts";

const PROGRAM = "prep-compact";
/** These print nothing that is not in the command. */
const IDLE = ["cd", "echo", "true"];

/** Whether a command line runs us and nothing else, as `cd shop && prep-compact brief | head` does. */
export function isOwnCall(command: string): boolean {
  // A call does not say which shell it is for.
  return command.includes(PROGRAM) && ([undefined, "powershell"] as const).some((dialect) => {
    const steps = walk(command, { directory: HOLE, dialect })?.steps ?? [];
    const ours = new Set(steps.flatMap((step) => step.name === PROGRAM ? [step, ...step.filters] : []));
    return ours.size > 0 && steps.every((step) => ours.has(step) || IDLE.includes(step.name));
  });
}
