import { dirname } from "node:path";
import { backUp, backupsOf, leftBackups } from "./backups.ts";
import { changeTo, currentText, type Plan } from "./change.ts";
import { isLink } from "./links.ts";

/** A JSON file of the user's in which we have entries. Both edits throw on a text that they cannot handle. */
export interface SharedFile {
  path: string;
  /** The text with our entries, up to date. */
  add(text: string): string;
  /** The text less our entries, and less the containers that held nothing else. */
  strip(text: string): string;
}

const EMPTY = "{}\n";

/** Puts our entries into a file. While they are there, its newest backup is the file as it was before them. */
export function enterFile({ path, add, strip }: SharedFile): Plan {
  const text = currentText(path);
  const edit = changeTo(path, add(text ?? ""));
  const original = text ?? (backupsOf(path).length > 0 ? EMPTY : undefined);
  const isFirst = original !== undefined && strip(original) === original;
  return { changes: [...isFirst ? backUp(path, original) : [], ...edit], remarks: [] };
}

/**
 * Takes our entries out of a file. That cannot tell an empty list of the user's from one that we made;
 * the backup can, while it still describes the file.
 */
export function leaveFile(file: SharedFile): Plan {
  const { path } = file;
  const text = currentText(path) ?? "";
  const stripped = file.strip(text);
  const backups = backupsOf(path);
  if (stripped === text) return { changes: [], remarks: leftBackups(backups) };
  const backup = backups.pop();
  // A file that we made is the user's once it is linked: they have moved it among their dotfiles.
  const original = backup?.text ?? (isLink(path) || isLink(dirname(path)) ? EMPTY : undefined);
  return {
    changes: [
      ...changeTo(path, differOnlyInOurs(file, [original ?? "", text]) ? original : stripped),
      ...backup ? changeTo(backup.path, undefined) : [],
    ],
    remarks: leftBackups(backups),
  };
}

function differOnlyInOurs({ add, strip }: SharedFile, [original, text]: [string, string]): boolean {
  try {
    return strip(add(original)) === strip(add(text));
  } catch {
    // A backup that was damaged describes nothing.
    return false;
  }
}
