import { dirname, join, resolve } from "node:path";
import { listFolder, reachableStat, readText } from "./files.ts";

/** The path in one of git's small files, which may be relative to a folder. */
function pathIn(file: string, folder: string): string | undefined {
  const text = readText(file)?.replace(/^gitdir:/, "").trim();
  return text ? resolve(folder, text) : undefined;
}

/** The folders of a directory's project: its git checkout and all worktrees of that, or else itself. */
export function projectFolders(directory: string): string[] {
  let checkout = directory;
  while (!reachableStat(join(checkout, ".git"))) {
    if (dirname(checkout) === checkout) return [directory];
    checkout = dirname(checkout);
  }
  const own = pathIn(join(checkout, ".git"), checkout) ?? join(checkout, ".git");
  const common = pathIn(join(own, "commondir"), own) ?? own;
  const marks = listFolder(join(common, "worktrees")).map(({ name }) => join(common, "worktrees", name))
    .flatMap((folder) => pathIn(join(folder, "gitdir"), folder) ?? []);
  // A bare repository or a submodule's has no checkout around it.
  const checkouts = [common, ...marks].filter((path) => path === join(dirname(path), ".git")).map(dirname);
  return [...new Set([checkout, ...checkouts])];
}
