import { accessSync, constants } from "node:fs";
import { dirname } from "node:path";
import { messageOf } from "../model/failure.ts";
import { stateFolder } from "../store/paths.ts";
import { type Fault, faultsPath, readFaults, runsFolder } from "../store/trace.ts";
import { statOf } from "../sys/files.ts";
import { ageOf } from "../text/measure.ts";
import type { Note } from "../wiring/note.ts";

const RECENT_MS = 7 * 86_400_000;
const MOST_FAULTS = 5;

function checkWritable(folder: string): void {
  const stat = statOf(folder);
  if (!stat) return checkWritable(dirname(folder));
  if (!stat.isDirectory()) throw new Error(`${folder} is not a folder`);
  accessSync(folder, constants.W_OK);
}

function unusable(action: string, error: unknown): Note[] {
  const fix = `make ${stateFolder()} a folder that you can read and write, with all that is in it`;
  return [{ level: "error", message: `cannot ${action}: ${messageOf(error)}`, fix }];
}

/** Checks that the state folder can be read and written, and shows the faults that hooks have logged there. */
export function checkStore(): Note[] {
  let logged: Fault[];
  try {
    for (const folder of [stateFolder(), runsFolder()]) {
      if (statOf(folder)) accessSync(folder, constants.R_OK | constants.X_OK);
    }
    logged = readFaults();
  } catch (error) {
    return unusable("read", error);
  }
  try {
    checkWritable(stateFolder());
  } catch (error) {
    return unusable("write", error);
  }
  const faults = logged.filter(({ time }) => Date.now() - Date.parse(time) < RECENT_MS).slice(-MOST_FAULTS);
  if (faults.length === 0) return [{ level: "ok", message: `${stateFolder()}; no recent hook errors` }];
  return faults.map(({ time, during, message }) => ({
    level: "warning",
    message: `error ${ageOf(Date.parse(time))} ago in ${during}: ${message}`,
    fix: `if its cause is gone, delete ${faultsPath()}`,
  }));
}
