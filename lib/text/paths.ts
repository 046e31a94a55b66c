import { posix, win32 } from "node:path";

// A transcript's paths are those of the machine that wrote it, whichever one reads it.
const WINDOWS_ROOT = /^(?:[A-Za-z]:[\\/]|\\\\)/;
/** `/tmp/x`, `/private/var/folders/x`, `C:/Users/me/AppData/Local/Temp/x` */
const TEMPORARY =
  /^(?:(?:\/private)?\/(?:tmp|var\/(?:tmp|folders))|\/dev\/shm|[a-z]:\/(?:.*\/appdata\/local\/|windows\/)?te?mp)(?:\/|$)/;

/** Whether a path is absolute, on Windows or elsewhere. */
export function isRooted(path: string): boolean {
  return path.startsWith("/") || WINDOWS_ROOT.test(path);
}

/** A path made absolute by the session's directory, and never by ours. Without one it stays as it is. */
export function absolute(path: string, directory: string): string {
  if (path.startsWith("/")) return path;
  if (WINDOWS_ROOT.test(path)) return win32.resolve(path);
  if (WINDOWS_ROOT.test(directory)) return win32.resolve(directory, path);
  return directory.startsWith("/") ? posix.resolve(directory, path) : path;
}

/** A path with forward slashes, which every shell on Windows takes too. */
export function withSlashes(path: string): string {
  return WINDOWS_ROOT.test(path) ? path.replaceAll("\\", "/") : path;
}

function comparable(path: string): string {
  return WINDOWS_ROOT.test(path) ? withSlashes(path).toLowerCase() : path;
}

/** Whether a path is a folder, or lies in it. */
export function isWithin(path: string, folder: string | null): boolean {
  return !!folder && `${comparable(path)}/`.startsWith(`${comparable(folder).replace(/\/$/, "")}/`);
}

/** A path as it is typed in a directory: relative if it lies in it. */
export function relativeTo(path: string, directory: string | null): string {
  const inside = directory && directory.length > 1 && isWithin(path, directory);
  return inside ? withSlashes(path).slice(directory.length).replace(/^\//, "") || "." : withSlashes(path);
}

/** The last part of a path. */
export function nameOf(path: string): string {
  return posix.basename(withSlashes(path));
}

/** The folder that holds a path. */
export function folderOf(path: string): string {
  return (WINDOWS_ROOT.test(path) ? win32 : posix).dirname(path);
}

/** Whether a path is a temporary one outside the project. */
export function isScratch(path: string, project: string | null): boolean {
  return TEMPORARY.test(comparable(path)) && !isWithin(path, project);
}
