import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { remove } from "../../sys/files.ts";

/** Does some work with a private folder, which is then deleted. */
export async function inScratchFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "prep-compact-"));
  try {
    return await work(folder);
  } finally {
    remove(folder);
  }
}
