import { readFileSync } from "node:fs";
import { Failure } from "../model/failure.ts";
import { statOf } from "../sys/files.ts";

/** A file's text before and after; undefined is no file. */
export interface Change {
  path: string;
  before?: string;
  after?: string;
  /** For a backup: the file that it is of, whose mode and owner it takes. */
  backupOf?: string;
  /** For a deletion: the folders that it empties below this one go too. */
  pruneBelow?: string;
}

/** Changes in the order to make them, and what to tell the user once they are made. */
export interface Plan {
  changes: Change[];
  remarks: string[];
}

/** Several plans as one. */
export function joinPlans(plans: readonly Plan[]): Plan {
  return {
    changes: plans.flatMap(({ changes }) => changes),
    remarks: plans.flatMap(({ remarks }) => remarks),
  };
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

/** The change that gives a file a text, or deletes it; none if it is so already. */
export function changeTo(path: string, after: string | undefined): Change[] {
  const before = currentText(path);
  return before === after ? [] : [{ path, before, after }];
}
