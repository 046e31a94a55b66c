import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import process from "node:process";

/** The folder that a variable names. A relative one would let the working directory configure us. */
export function folderFrom(variable: string): string | undefined {
  const value = process.env[variable];
  return value && isAbsolute(value) ? value : undefined;
}

/** A path under the user's home folder. */
export function inHome(...names: string[]): string {
  return join(homedir(), ...names);
}
