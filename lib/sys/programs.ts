import { basename, delimiter, extname, isAbsolute, join, resolve } from "node:path";
import { reachableStat } from "./files.ts";
import { IS_WINDOWS } from "./is_windows.ts";

/** What Windows can start, in its order. Beside `tool.cmd`, npm leaves a `tool` that only Git Bash can run. */
const ENDINGS = [".com", ".exe", ".bat", ".cmd"];

function namesOf(command: string): string[] {
  if (!IS_WINDOWS || ENDINGS.includes(extname(command).toLowerCase())) return [command];
  return ENDINGS.map((ending) => command + ending);
}

/** The executable file that a command names, by path from a folder or on PATH. */
export function findProgram(command: string, folder = "/"): string | undefined {
  const onPath = (process.env.PATH ?? "").split(delimiter)
    .map((entry) => IS_WINDOWS ? entry.replaceAll('"', "") : entry).filter((entry) => isAbsolute(entry));
  const names = namesOf(command);
  const candidates = basename(command) === command
    ? onPath.flatMap((entry) => names.map((name) => join(entry, name)))
    : names.map((name) => resolve(folder, name));
  return candidates.find((path) => {
    const stat = reachableStat(path);
    return stat?.isFile() && (IS_WINDOWS || (stat.mode & 0o111) !== 0);
  });
}

/** A program that comes with Windows. By its name alone, one in the working directory would be taken first. */
export function systemProgram(name: string): string {
  return join(process.env.SystemRoot ?? "C:\\Windows", "System32", name);
}
