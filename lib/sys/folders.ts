import { isAbsolute, join } from "node:path";
import process from "node:process";
import { Failure } from "../model/failure.ts";

/** The folder that a variable names. A relative one would let the working directory configure us. */
export function folderFrom(variable: string): string | undefined {
  const value = process.env[variable];
  return value && isAbsolute(value) ? value : undefined;
}

/** A path under the user's home folder. */
export function inHome(...names: string[]): string {
  const home = folderFrom("HOME");
  if (!home) throw new Failure("HOME is not set to an absolute path (set it to your home folder)");
  return join(home, ...names);
}
