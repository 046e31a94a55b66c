import { fstatSync } from "node:fs";
import picocolors from "picocolors";

/** Whether standard output or standard error is a terminal, found without building its stream. */
export function isTerminal(descriptor: 1 | 2): boolean {
  return fstatSync(descriptor).isCharacterDevice() &&
    (descriptor === 1 ? process.stdout : process.stderr).isTTY === true;
}

const { NO_COLOR, FORCE_COLOR, TERM } = process.env;

/** Colours, for a terminal only. */
export const paint = picocolors.createColors(
  !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== "0" : TERM !== "dumb" && isTerminal(1)),
);

/** A bar that is a share of a width full. */
export function bar(share: number, width: number): [full: string, rest: string] {
  const full = Math.round(Math.min(1, Math.max(0, share)) * width);
  return ["█".repeat(full), "░".repeat(width - full)];
}
