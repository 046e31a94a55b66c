import { parseRow, type Row } from "../model/json.ts";
import { readText, remove, statOf, writeAtomic, writeOnce } from "../sys/files.ts";
import { flagPath } from "./paths.ts";

/** The small things that one hook of a session leaves for the next. Losing one loses no record. */
export class Flags {
  constructor(readonly key: string) {}

  /** A flag's value; undefined if it is not set, or not whole. */
  get(name: string): Row | undefined {
    const text = readText(flagPath(this.key, name));
    return text === undefined ? undefined : parseRow(text);
  }

  /** Whether a flag is set. */
  has(name: string): boolean {
    return statOf(flagPath(this.key, name)) !== undefined;
  }

  /** How many milliseconds ago a flag was set; infinitely many if it is not. */
  age(name: string): number {
    return Date.now() - (statOf(flagPath(this.key, name))?.mtimeMs ?? -Infinity);
  }

  /** Sets a flag. */
  set(name: string, value: object): void {
    writeAtomic(flagPath(this.key, name), JSON.stringify(value));
  }

  /** Sets a flag unless it is set. Of hooks that race, exactly one gets true, and none ever waits. */
  setOnce(name: string, value: object): boolean {
    return !this.has(name) && writeOnce(flagPath(this.key, name), JSON.stringify(value));
  }

  /** Unsets a flag. */
  clear(name: string): void {
    if (this.has(name)) remove(flagPath(this.key, name));
  }
}
