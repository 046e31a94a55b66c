import { join } from "node:path";
import { parseRow } from "../model/json.ts";
import { reachableStat, readText, remove, writeAtomic, writeOnce } from "../sys/files.ts";
import { flagsFolder, handoffFolder, receiptsPath, recordPaths } from "./paths.ts";
import { logFault } from "./trace.ts";

/**
 * One small value that a hook of a session leaves for the next. Losing one loses no record, so a store
 * that cannot be used leaves a trace and costs no hook its answer.
 */
export class Flag<Value extends object> {
  readonly #path: string;

  constructor(readonly key: string, readonly name: string) {
    this.#path = join(flagsFolder(key), name);
  }

  /** How many milliseconds ago it was set; infinitely many if it is not. */
  get age(): number {
    return Date.now() - (this.#attempt(() => reachableStat(this.#path))?.mtimeMs ?? -Infinity);
  }

  /** Its value; undefined if it is not set, or not whole. */
  get(): Value | undefined {
    const text = this.#attempt(() => readText(this.#path));
    return text === undefined ? undefined : parseRow(text) as Value | undefined;
  }

  /** Sets it. */
  set(value: Value): void {
    this.#attempt(() => writeAtomic(this.#path, JSON.stringify(value)));
  }

  /** Sets it unless it is set. Of hooks that race, exactly one gets true; with no store, all get undefined. */
  setOnce(value: Value): boolean | undefined {
    return this.age === Infinity && this.#attempt(() => writeOnce(this.#path, JSON.stringify(value)));
  }

  /** Unsets it. */
  clear(): void {
    if (this.age < Infinity) this.#attempt(() => remove(this.#path));
  }

  #attempt<T>(action: () => T): T | undefined {
    try {
      return action();
    } catch (error) {
      logFault(error, { during: `the flag "${this.name}"`, session: this.key });
    }
  }
}

const HOUR_MS = 3_600_000;

/** Notes that a session which has stored something is in use, so that the clean-up leaves it alone. */
export function markInUse(key: string): void {
  const stored = reachableStat(flagsFolder(key)) ?? reachableStat(receiptsPath(key)) ??
    reachableStat(recordPaths(key, handoffFolder()).state);
  if (stored && Date.now() - stored.mtimeMs > HOUR_MS) new Flag(key, "seen").set({});
}
