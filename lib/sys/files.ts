import {
  chmodSync,
  closeSync,
  type Dirent,
  linkSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { dirname } from "node:path";
import { codeOf } from "../model/failure.ts";
import { IS_WINDOWS } from "./is_windows.ts";
import { pause } from "./sleep.ts";

const ABSENT = ["ENOENT", "ENOTDIR", "ENAMETOOLONG"];
const UNREACHABLE = [...ABSENT, "ELOOP", "EACCES", "EPERM"];

function unlessAbsent<T>(read: () => T, codes = ABSENT): T | undefined {
  try {
    return read();
  } catch (error) {
    if (codes.includes(codeOf(error) ?? "")) return undefined;
    throw error;
  }
}

/** A path's metadata, or undefined if nothing is there. */
export function statOf(path: string): Stats | undefined {
  return unlessAbsent(() => statSync(path, { throwIfNoEntry: false }));
}

/** Like `statOf`, among many files: one behind a looping link or a closed folder must not hide the others. */
export function reachableStat(path: string): Stats | undefined {
  return unlessAbsent(() => statOf(path), UNREACHABLE);
}

/** Whether a path leads through a link to nowhere. */
export function dangles(path: string): boolean {
  const own = unlessAbsent(() => lstatSync(path, { throwIfNoEntry: false }));
  return own ? own.isSymbolicLink() && !statOf(path) : dirname(path) !== path && dangles(dirname(path));
}

/** A regular file's content, or undefined. A pipe in its place would block a hook, so it counts as absent. */
function readBytes(path: string): Buffer | undefined {
  return statOf(path)?.isFile() ? unlessAbsent(() => readFileSync(path)) : undefined;
}

/** Like `readBytes`, as text. */
export function readText(path: string): string | undefined {
  return readBytes(path)?.toString("utf8");
}

/** A folder's entries; none if it is absent or out of reach. */
export function listFolder(folder: string): Dirent[] {
  return unlessAbsent(() => readdirSync(folder, { withFileTypes: true }), UNREACHABLE) ?? [];
}

/** Runs a write, and if the file's folder is missing, makes it for the owner alone and writes again. */
export function inFolder<T>(path: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    return write();
  }
}

/** Writes into a file at an offset, up to which the file must exist already. */
export function writeAt(path: string, { offset, bytes }: { offset: number; bytes: Uint8Array }): void {
  const file = openSync(path, "r+");
  try {
    for (let done = 0; done < bytes.length;) {
      done += writeSync(file, bytes, done, bytes.length - done, offset + done);
    }
  } finally {
    closeSync(file);
  }
}

type Content = string | Uint8Array;

/** Writes a file beside a path, and has `publish` give it that path's name. */
function viaTemporary(path: string, data: Content, publish: (temporary: string) => void): void {
  const temporary = `${path}.${process.pid}.tmp`;
  try {
    inFolder(path, () => writeFileSync(temporary, data, { mode: 0o600 }));
    publish(temporary);
  } catch (error) {
    remove(temporary);
    throw error;
  }
}

const IN_USE = ["EPERM", "EACCES", "EBUSY"];
const LONGEST_PAUSE_MS = 1024;

/** Windows refuses to replace or delete a file while another hook, a virus scanner or an indexer has it open. */
function whenFree(change: () => void, pauseMs = 1): void {
  try {
    change();
  } catch (error) {
    if (!IS_WINDOWS || !IN_USE.includes(codeOf(error) ?? "") || pauseMs > LONGEST_PAUSE_MS) throw error;
    pause(pauseMs);
    whenFree(change, pauseMs * 2);
  }
}

/** Replaces a file with one rename, so that a reader or a crash never meets half of it. */
export function writeAtomic(path: string, data: Content, mode?: number): void {
  viaTemporary(path, data, (temporary) => {
    if (mode !== undefined) chmodSync(temporary, mode);
    whenFree(() => renameSync(temporary, path));
  });
}

/** Makes a file unless there is one, and says whether it did. Whoever loses the race finds the winner's content whole. */
export function writeOnce(path: string, data: Content): boolean {
  try {
    viaTemporary(path, data, (temporary) => {
      linkSync(temporary, path);
      remove(temporary);
    });
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST" && statOf(path)) return false;
    throw error;
  }
}

/** Deletes a file or a folder, if it is there. */
export function remove(path: string): void {
  unlessAbsent(() => whenFree(() => rmSync(path, { recursive: true, force: true })));
}
