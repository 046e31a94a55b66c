import type { Effect } from "../model/entry.ts";
import type { Place } from "./deeds.ts";
import type { Settled } from "./settle.ts";
import type { Step } from "./step.ts";

/** A command line's steps, with what it printed. */
export interface Scene {
  steps: Step[];
  /** Whole lines of plain text, from both ends of a long output. */
  output: string;
  /** Whether a path is a temporary one that is no part of the project. */
  isScratch(path: string): boolean;
}

/** A scene whose steps' outcomes have been worked out. */
export interface SettledScene extends Scene, Settled {
  exitCode: number | null;
  /** Whether the line was cut short. Its exit code then counts as unknown. */
  stopped: boolean;
}

/** What a step did if it succeeded. */
export interface Claim {
  step: Step;
  /** What the output shows: that the step succeeded, or that it did this much, however it ended. */
  shown?: "success" | "part";
  effect?: Effect;
  place?: Place;
}
