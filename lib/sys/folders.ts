import { homedir } from "node:os";
import { isAbsolute, join, relative } from "node:path";
import { IS_WINDOWS } from "./is_windows.ts";

/** The folder that a variable names. A relative one would let the working directory configure us. */
export function folderFrom(variable: string): string | undefined {
  const value = process.env[variable];
  return value && isAbsolute(value) ? value : undefined;
}

/** A path under the user's home folder. */
export function inHome(...names: string[]): string {
  return join(homedir(), ...names);
}

/** Where programs keep their state on this platform. */
export function stateHome(): string {
  return folderFrom("XDG_STATE_HOME") ??
    (IS_WINDOWS ? folderFrom("LOCALAPPDATA") ?? inHome("AppData/Local") : inHome(".local/state"));
}

/** Where programs keep their settings on this platform. */
export function configHome(): string {
  return folderFrom("XDG_CONFIG_HOME") ??
    (IS_WINDOWS ? folderFrom("APPDATA") ?? inHome("AppData/Roaming") : inHome(".config"));
}

/** The home folder, if every shell means it by `~`. Git Bash prefers HOME or a company's home drive. */
export function sharedHome(): string | undefined {
  const { HOME, HOMEDRIVE = "", HOMEPATH = "" } = process.env;
  const others = [HOME, HOMEDRIVE + HOMEPATH];
  return others.every((other) => !other || relative(other, homedir()) === "") ? homedir() : undefined;
}
