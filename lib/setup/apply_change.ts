import { chownSync, mkdirSync, rmdirSync, type Stats, statSync } from "node:fs";
import { dirname } from "node:path";
import { listFolder, remove, statOf, writeAtomic } from "../sys/files.ts";
import type { Change } from "../wiring/change.ts";
import { isLink, targetOf } from "../wiring/links.ts";

/** What root writes in a user's folder must stay that user's. Nobody else can give a file away. */
function giveTo(path: string, { uid, gid }: Stats): void {
  if (process.geteuid?.() === 0) chownSync(path, uid, gid);
}

/** Makes a folder if it is missing, for the owner of the one above it, and returns its metadata. */
function makeFolder(folder: string): Stats {
  if (!statOf(folder)) {
    const parent = makeFolder(dirname(folder));
    mkdirSync(folder, { mode: 0o700 });
    giveTo(folder, parent);
  }
  return statSync(folder);
}

/** Makes a change. A write goes through any symbolic link, and keeps the file's mode and owner. */
export function applyChange({ path, after, backupOf, pruneBelow }: Change): void {
  if (after === undefined) {
    remove(path);
    for (
      let folder = dirname(path);
      pruneBelow && folder.length > pruneBelow.length;
      folder = dirname(folder)
    ) {
      if (listFolder(folder).length > 0 || isLink(folder)) break;
      rmdirSync(folder);
    }
    return;
  }
  const target = targetOf(path);
  const [model, folder] = [statOf(backupOf ?? target), makeFolder(dirname(target))];
  writeAtomic(target, after, model?.mode);
  giveTo(target, model ?? folder);
}
