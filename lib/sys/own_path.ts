import { realpathSync } from "node:fs";
import { findProgram } from "./programs.ts";

/** Whether a path leads to the binary that is running. */
export function isOwnPath(path: string): boolean {
  try {
    return realpathSync(path) === process.execPath;
  } catch {
    // What is gone or out of reach is not what runs.
    return false;
  }
}

function ownPathFor(command: string): string | undefined {
  const path = findProgram(command, ".");
  return path && isOwnPath(path) ? path : undefined;
}

/**
 * The path by which this binary was started. A package manager's link outlives the versioned file behind
 * it. In a hook, this is the path that `install` recorded.
 */
export function ownPath(): string {
  return ownPathFor(process.argv0) ?? process.execPath;
}

/** The path to record: `ownPath`, or if that is no link, a link to this binary on PATH. */
export function stablePath(): string {
  const path = ownPath();
  return path === process.execPath ? ownPathFor("prep-compact") ?? path : path;
}
