import { readFileSync, statSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { reachableStat } from "../sys/files.ts";

const LARGEST_FILE = 1 << 20;

/** The folders from the root of a project's repository down to the project; outside a repository, only its own. */
export function projectFolders(project = ""): string[] {
  if (!isAbsolute(project)) return [];
  const folders: string[] = [];
  for (let folder = project; folder !== folders[0]; folder = dirname(folder)) {
    folders.unshift(folder);
    if (reachableStat(join(folder, ".git"))) return folders;
  }
  return [project];
}

/** The text of a file that a repository may have supplied. Whatever is odd about it makes it empty, and holds no hook up. */
export function projectText(path: string): string {
  try {
    const stat = statSync(path, { throwIfNoEntry: false });
    return stat?.isFile() && stat.size <= LARGEST_FILE ? readFileSync(path, "utf8") : "";
  } catch {
    return "";
  }
}
