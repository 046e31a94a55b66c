import type { Step } from "./step.ts";

/** Gives each step what it printed. Nothing is given unless there is exactly one for each. */
export function pairUp<T>(steps: readonly Step[], printed: readonly T[]): Map<Step, T> {
  return new Map(steps.length === printed.length ? steps.map((step, at) => [step, printed[at]!]) : []);
}
