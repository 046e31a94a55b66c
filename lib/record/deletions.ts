import type { TouchedFile } from "../model/handoff.ts";
import defer * as remakes from "../shell/remakes.ts";

/** The files that the record calls deleted. One that may be back is listed as changed, which is true either way. */
export class Deletions {
  readonly #byKey = new Map<string, Set<TouchedFile>>();

  constructor(files: readonly TouchedFile[]) {
    for (const file of files) this.note(file);
  }

  /** Notes a file if it is deleted. */
  note(file: TouchedFile): void {
    if (file.action !== "deleted") return;
    for (const key of [remakes.remakeKey(file.path), remakes.UNCOMMITTED]) {
      this.#byKey.set(key, (this.#byKey.get(key) ?? new Set<TouchedFile>()).add(file));
    }
  }

  /** Stops calling those files deleted that a command may have made again. `committed` is the last commit's step. */
  doubt(keys: readonly string[], committed: number): void {
    for (const key of keys) {
      for (const file of this.#byKey.get(key) ?? []) {
        if (file.action === "deleted" && (key !== remakes.UNCOMMITTED || file.step > committed)) {
          file.action = "edited";
        }
      }
      this.#byKey.delete(key);
    }
  }
}
