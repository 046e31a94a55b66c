import type { Handoff, TouchedFile } from "../model/handoff.ts";
import { absolute, comparable, isWindowsPath, isWithin } from "../text/paths.ts";
import { scrubWithin } from "../text/redact.ts";
import { Deletions } from "./deletions.ts";

/** The part of the fold that keeps each file once, with what last happened to it. */
export class Files {
  #byPath?: Map<string, TouchedFile>;
  #deletions?: Deletions;

  constructor(readonly handoff: Handoff) {}

  /** After `cd /tmp` in Git Bash, only the session's directory still shows that `/c/shop` is a path of Windows. */
  spelled(path: string): string {
    const { cwd } = this.handoff;
    return cwd && isWindowsPath(cwd) ? absolute(path, cwd) : path;
  }

  /** Notes what happened to a file, and returns its path as it is kept. */
  touch({ path: named, action, step }: TouchedFile): string {
    const { handoff } = this;
    const raw = this.spelled(named);
    this.#byPath ??= new Map(handoff.files.map((file) => [comparable(file.path), file]));
    // A path that is on record has been scrubbed already.
    const path = this.#byPath.get(comparable(raw))?.path ?? scrubWithin(raw, 4096);
    let file = this.#byPath.get(comparable(path));
    if (!file) {
      this.#byPath.set(comparable(path), file = { path, action, step });
      handoff.files.push(file);
    } else if (action !== "read" || file.action === "read") {
      file.step = step;
      if (!(file.action === "created" && action === "edited")) file.action = action;
    } else if (file.action === "deleted") file.action = "edited";
    this.#deletions?.note(file);
    return path;
  }

  /** The paths of the session's new files in some folders. */
  createdIn(folders: readonly string[]): string[] {
    return this.handoff.files
      .filter(({ path, action }) => action === "created" && folders.some((folder) => isWithin(path, folder)))
      .map(({ path }) => path);
  }

  /** The files that are called deleted. */
  get deletions(): Deletions {
    return this.#deletions ??= new Deletions(this.handoff.files);
  }
}
