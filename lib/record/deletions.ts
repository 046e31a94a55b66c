import type { TouchedFile } from "../model/handoff.ts";
import type { Remake } from "../shell/deeds.ts";
import { nameOf } from "../text/paths.ts";

/** A package manager writes these again without being told their names, so they share one key. */
const LOCK_FILE = /[.-]lock(?:b|file|\.json|\.yaml)?$|^go\.sum$/;
const ANY_LOCK = "/";

const keyOf = ({ path }: TouchedFile): string => LOCK_FILE.test(nameOf(path)) ? ANY_LOCK : nameOf(path);

/** The files that the record calls deleted. One that may be back is only called changed, which is true either way. */
export class Deletions {
  readonly #byName = new Map<string, Set<TouchedFile>>();

  constructor(files: readonly TouchedFile[]) {
    for (const file of files) this.note(file);
  }

  /** Notes a file if it is deleted. */
  note(file: TouchedFile): void {
    if (file.action !== "deleted") return;
    this.#byName.set(keyOf(file), (this.#byName.get(keyOf(file)) ?? new Set<TouchedFile>()).add(file));
  }

  /** Stops calling those files deleted that a command may have made again. */
  doubt(remake: Remake): void {
    for (const key of remake === "any" ? this.#byName.keys() : [ANY_LOCK, ...remake]) {
      for (const file of this.#byName.get(key) ?? []) if (file.action === "deleted") file.action = "edited";
      this.#byName.delete(key);
    }
  }
}
