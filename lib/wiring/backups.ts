import { basename, dirname } from "node:path";
import { listFolder } from "../sys/files.ts";
import { type Change, currentText } from "./change.ts";

/** A copy of a user's file, beside it. */
export interface Backup {
  path: string;
  text?: string;
}

function backupPath(path: string, number: number): string {
  return `${path}.prep-compact-backup${number > 1 ? `-${number}` : ""}`;
}

function numbersOf(path: string): number[] {
  return listFolder(dirname(path)).flatMap(({ name }) => {
    const number = Number(/-(\d+)$/.exec(name)?.[1] ?? 1);
    return name === basename(backupPath(path, number)) ? [number] : [];
  }).sort((a, b) => a - b);
}

/** A file's backups, oldest first. */
export function backupsOf(path: string): Backup[] {
  return numbersOf(path).map((number) => backupPath(path, number))
    .map((backup) => ({ path: backup, text: currentText(backup) }));
}

/** The change that makes a text a file's newest backup. No earlier one is overwritten. */
export function backUp(path: string, text: string): Change[] {
  if (backupsOf(path).at(-1)?.text === text) return [];
  return [{ path: backupPath(path, (numbersOf(path).at(-1) ?? 0) + 1), after: text, backupOf: path }];
}

/** What to tell the user of backups that `uninstall` has no use for. */
export function leftBackups(backups: readonly Backup[]): string[] {
  return backups.map(({ path }) => `Kept ${path}: it is an earlier file of yours.`);
}
