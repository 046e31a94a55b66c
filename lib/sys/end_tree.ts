import { type ChildProcess, spawnSync } from "node:child_process";
import { IS_WINDOWS } from "./is_windows.ts";
import { systemProgram } from "./programs.ts";

/** The options that a child needs for `endTree`. On Windows, a detached PowerShell exits and runs nothing. */
export const OWN_TREE = { detached: !IS_WINDOWS, windowsHide: true };

/** Ends a child and all that it has started. Windows finds those only while the child itself still runs. */
export function endTree({ pid, exitCode, signalCode }: ChildProcess): void {
  if (!pid) return;
  if (IS_WINDOWS) {
    // Once it has ended, its id may be another program's.
    if (exitCode !== null || signalCode !== null) return;
    const quiet = { stdio: "ignore", windowsHide: true } as const;
    return void spawnSync(systemProgram("taskkill.exe"), ["/pid", `${pid}`, "/t", "/f"], quiet);
  }
  try {
    process.kill(-pid, "SIGKILL");
  } catch {
    // It has ended by itself.
  }
}
