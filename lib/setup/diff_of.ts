import { createTwoFilesPatch } from "diff";
import { scrub } from "../text/redact.ts";
import type { Change } from "../wiring/change.ts";

/** A change as a unified diff. Settings files can hold keys, and this goes to a terminal. */
export function diffOf({ path, before, after }: Change): string {
  const name = (text?: string): string => text === undefined ? "/dev/null" : path;
  const patch = createTwoFilesPatch(name(before), name(after), before ?? "", after ?? "");
  return scrub(patch.replace(/^(?:Index: .*\n)?=+\n/, ""));
}
