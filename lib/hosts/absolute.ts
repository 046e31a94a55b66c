import { resolve } from "node:path";

/** A path as a transcript gives it, made absolute by the session's directory and never by ours. */
export function absolute(path: string, cwd: string): string {
  return path.startsWith("/") || !cwd.startsWith("/") ? path : resolve(cwd, path);
}
