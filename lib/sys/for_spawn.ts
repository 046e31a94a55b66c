import type { SpawnOptions } from "node:child_process";
import { Failure } from "../model/failure.ts";
import { IS_WINDOWS } from "./is_windows.ts";
import { findProgram, systemProgram } from "./programs.ts";

/** `%` has no escape on `cmd`'s command line, but one that comes out of a variable is left alone. */
const PERCENT = "PREP_COMPACT_PERCENT";

/** One argument of a batch file. All of it stays inside quotes, so it is still text where the file passes it on. */
function batchWord(text: string): string {
  if (/[\r\n]/.test(text)) throw new Failure("a .cmd or .bat file cannot take an argument of several lines");
  const backslashed = text.replace(/\\+(?="|$)/g, "$&$&");
  return `"${backslashed.replaceAll('"', '""').replaceAll("%", `%${PERCENT}%`)}"`;
}

/**
 * The arguments for `spawn` that start a program with exactly these arguments. On Windows that may be a
 * batch file, as npm installs them, which only `cmd` can run.
 */
export function forSpawn<Options extends SpawnOptions & { cwd?: string }>(
  [command = "", ...args]: readonly string[],
  options: Options,
): [string, string[], Options] {
  const program = IS_WINDOWS && findProgram(command, options.cwd ?? ".") || command;
  if (!IS_WINDOWS || !/\.(?:cmd|bat)$/i.test(program)) return [program, args, options];
  const line = [program, ...args].map(batchWord).join(" ");
  const env = { ...options.env ?? process.env, [PERCENT]: "%" };
  const verbatim = { ...options, env, windowsVerbatimArguments: true };
  return [systemProgram("cmd.exe"), ["/d", "/v:off", "/s", "/c", `"${line}"`], verbatim];
}
