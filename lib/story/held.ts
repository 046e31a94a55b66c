import { shortHash } from "../text/hash.ts";
import { unitsOf } from "./units.ts";

/** `Agent: ` before a line of the story, `[…]` within it, and `[whole: ID]` after it */
const OUR_MARKS = /^\s*[A-Z][a-z ]{3,16}: (?:\([^)\n]*\) )?|\[…\] ?| ?\[whole: \w+\]|^ {2}(?:> )?/gm;

/** What stands for a unit or an effect in a text that may hold it, however it is spaced and marked there. */
export function keyOf(text: string): string {
  return shortHash(text.replace(OUR_MARKS, "").replace(/[\s*`#:;|>‹<-]+/g, ""));
}

/** The keys of all units and effects in a text. */
export function keysIn(text: string, directory: string | null): string[] {
  const units = unitsOf(text.replace(OUR_MARKS, (mark) => mark.startsWith("[…") ? "\n" : ""), directory).map((
    { text },
  ) => text);
  const effects = text.split("\n").filter((line) => line.startsWith("Done: ")).flatMap((line) =>
    line.split("; ")
  );
  return [...new Set([...units, ...effects].map(keyOf))];
}
