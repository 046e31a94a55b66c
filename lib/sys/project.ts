import { dirname, join, resolve } from "node:path";
import { listFolder, reachableStat, readText } from "./files.ts";

/** Where a project's sessions begin. */
export interface Project {
  folders: string[];
  /** Outside git, what lies below a folder may be other projects: below the home folder, all of them. */
  hasSubfolders: boolean;
}

/** The path in one of git's small files, which may be relative to a folder. */
function pathIn(file: string, folder: string): string | undefined {
  const text = readText(file)?.replace(/^gitdir:/, "").trim();
  return text ? resolve(folder, text) : undefined;
}

/** A directory's project: its git checkout and all worktrees of that, or else itself. */
export function projectOf(directory: string): Project {
  let checkout = directory;
  while (!reachableStat(join(checkout, ".git"))) {
    if (dirname(checkout) === checkout) return { folders: [directory], hasSubfolders: false };
    checkout = dirname(checkout);
  }
  const own = pathIn(join(checkout, ".git"), checkout) ?? join(checkout, ".git");
  const common = pathIn(join(own, "commondir"), own) ?? own;
  const marks = listFolder(join(common, "worktrees")).map(({ name }) => join(common, "worktrees", name))
    .flatMap((folder) => pathIn(join(folder, "gitdir"), folder) ?? []);
  // A bare repository or a submodule's has no checkout around it.
  const checkouts = [common, ...marks].filter((path) => path === join(dirname(path), ".git")).map(dirname);
  return { folders: [...new Set([checkout, ...checkouts])], hasSubfolders: true };
}
