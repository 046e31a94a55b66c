import { Buffer } from "node:buffer";
import { lstatSync, readFileSync, readlinkSync, realpathSync, rmdirSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { createTwoFilesPatch } from "diff";
import { Failure } from "../model/failure.ts";
import { listFolder, remove, statOf, writeAtomic } from "../sys/files.ts";
import { scrub } from "../text/redact.ts";

/** A file's text before and after; undefined is no file. */
export interface Change {
  path: string;
  before?: string;
  after?: string;
  /** For a backup: the file that it is of. */
  backupOf?: string;
}

/** The text of a file that is about to be edited. */
export function currentText(path: string): string | undefined {
  if (!statOf(path)) return undefined;
  const bytes = readFileSync(path);
  const text = bytes.toString("utf8");
  // Decoding would change such bytes, and writing back would make that permanent.
  if (!Buffer.from(text).equals(bytes)) {
    throw new Failure(`${path} is not UTF-8 (save it as that; it was left alone)`);
  }
  return text;
}

/** A change as a unified diff. Settings files can hold keys, and this goes to a terminal. */
export function diffOf({ path, before, after }: Change): string {
  const name = (text?: string): string => text === undefined ? "/dev/null" : path;
  return scrub(
    createTwoFilesPatch(name(before), name(after), before ?? "", after ?? "").replace(
      /^(?:Index: .*\n)?=+\n/,
      "",
    ),
  );
}

function isLink(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() === true;
}

/** Where a path leads, even if nothing is there yet. */
function targetOf(path: string): string {
  return isLink(path) ? targetOf(resolve(realpathSync(dirname(path)), readlinkSync(path))) : path;
}

/** Makes a change through any symbolic link, keeping the file's mode. */
export function applyChange({ path, after, backupOf }: Change): void {
  const target = targetOf(path);
  if (after !== undefined) return writeAtomic(target, after, statOf(backupOf ?? target)?.mode);
  remove(target);
  // Only folders of our own are taken away once they are empty.
  for (let folder = dirname(path); /\/skills(?:\/prep-compact.*)?$/.test(folder); folder = dirname(folder)) {
    if (listFolder(folder).length > 0 || isLink(folder)) break;
    rmdirSync(folder);
    if (basename(folder) === "skills") break;
  }
}
