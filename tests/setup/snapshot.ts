import { createHash } from "node:crypto";
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";

/** Every file, link and folder under a folder, with its mode and a digest of what it holds. */
export function snapshot(folder) {
  const describe = (path) => {
    const stat = lstatSync(path);
    if (stat.isSymbolicLink()) return `link to ${readlinkSync(path)}`;
    const content = stat.isFile() ? createHash("sha1").update(readFileSync(path)).digest("hex") : "folder";
    return `${(stat.mode & 0o777).toString(8)} ${content}`;
  };
  const names = readdirSync(folder, { recursive: true }).sort();
  return Object.fromEntries(names.map((name) => [name, describe(join(folder, name))]));
}
