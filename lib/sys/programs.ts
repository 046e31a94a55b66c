import { isAbsolute, join, resolve } from "node:path";
import process from "node:process";
import { statOf } from "./files.ts";

/** The executable file that a command names, by path from a folder or on PATH. */
export function findProgram(command: string, folder = "/"): string | undefined {
  const onPath = (process.env.PATH ?? "").split(":").filter((entry) => isAbsolute(entry));
  const candidates = command.includes("/")
    ? [resolve(folder, command)]
    : onPath.map((entry) => join(entry, command));
  return candidates.find((path) => {
    const stat = statOf(path);
    return stat?.isFile() && (stat.mode & 0o111) !== 0;
  });
}
