import { fstatSync } from "node:fs";
import { runHook } from "../hooks/run_hook.ts";
import { logFault } from "../store/trace.ts";
import { NoPayload, readPayload } from "../sys/stdio.ts";
import { run } from "./run.ts";

/**
 * With no arguments we print the draft, unless a payload comes: some hosts drop a hook's arguments, and
 * take the status 2 for an order to refuse the user's prompt.
 */
export async function runBare(): Promise<number> {
  if (fstatSync(0).isCharacterDevice()) return run([]);
  try {
    await runHook([], await readPayload());
  } catch (error) {
    // A pipe that stays silent may still be a host's.
    if (error instanceof NoPayload) return Math.min(await run([]), error.closed ? 2 : 1);
    logFault(error, { during: "hook with no arguments" });
  }
  return 0;
}
