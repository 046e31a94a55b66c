import { posix, win32 } from "node:path";

// A transcript's paths are those of the machine that wrote it, whichever one reads it.
const WINDOWS_ROOT = /^(?:[A-Za-z]:[\\/]|\\\\)/;
const BASH_DRIVE = /^\/([A-Za-z])(?:\/|$)/;
/** `/tmp/x`, `/private/var/folders/x`, `C:/Users/me/AppData/Local/Temp/x` */
const TEMPORARY =
  /^(?:(?:\/private)?\/(?:tmp|var\/(?:tmp|folders))|\/dev\/shm|[a-z]:\/(?:.*\/appdata\/local\/|windows\/)?te?mp)(?:\/|$)/;

/** Whether a path is absolute, on Windows or elsewhere. */
export function isRooted(path: string): boolean {
  return path.startsWith("/") || WINDOWS_ROOT.test(path);
}

/** Whether a path is an absolute one of Windows. */
export function isWindowsPath(path: string): boolean {
  return WINDOWS_ROOT.test(path);
}

/** One spelling for `c:/shop/`, `\\?\C:\shop` and `C:\shop`. `win32.resolve` would consult our own directory. */
function spelled(path: string): string {
  return win32.normalize(path.replace(/^\\\\\?\\(?:UNC(\\)|(?=\w:))/, "$1$1"))
    .replace(/^[a-z]:/, (drive) => drive.toUpperCase()).replace(/(?<!:)\\$/, "");
}

/** A path made absolute by the session's directory, and never by ours. Without one it stays as it is. */
export function absolute(path: string, directory: string): string {
  if (WINDOWS_ROOT.test(path)) return spelled(path);
  if (WINDOWS_ROOT.test(directory)) {
    if (path.startsWith("//")) return spelled(path);
    // Git Bash's /c/shop is C:\shop. Its /tmp and /usr lie where only it knows.
    if (path.startsWith("/")) return BASH_DRIVE.test(path) ? spelled(path.replace(BASH_DRIVE, "$1:/")) : path;
    return spelled(win32.join(path.startsWith("\\") ? win32.parse(directory).root : directory, path));
  }
  if (path.startsWith("/")) return path;
  return directory.startsWith("/") ? posix.resolve(directory, path) : path;
}

/** A path with forward slashes, which every shell on Windows takes too. */
export function withSlashes(path: string): string {
  return WINDOWS_ROOT.test(path) ? path.replaceAll("\\", "/") : path;
}

/** A text that is the same for all paths of one file. Windows ignores case. */
export function comparable(path: string): string {
  return WINDOWS_ROOT.test(path) ? withSlashes(path).toLowerCase() : path;
}

/** Whether two paths name the same thing, or are both unknown. */
export function isSamePath(one?: string | null, other?: string | null): boolean {
  return one === other || !!one && !!other && comparable(one) === comparable(other);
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
