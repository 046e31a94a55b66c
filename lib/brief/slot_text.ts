import type { Check } from "../model/handoff.ts";
import { clipEnd } from "../text/clip.ts";
import { inert, oneLine } from "../text/plain.ts";
import { commandOf } from "./view.ts";

/** Text that cannot pass for the draft's separators. */
export function slotText(text: string): string {
  return inert(oneLine(text)).replaceAll("|", "¦").replace(/;(?= ?\w+=)/g, ",");
}

/** A command as it can be run: a `|` inside an argument, as in a test filter, is no separator. */
export function code(check: Check, cwd: string | null): string {
  return `\`${slotText(commandOf(check, cwd)).replace(/(?<=\S)¦(?=\S)/g, "|")}\``;
}

/** The first few of some entries, with a count of the rest. */
export function listed(entries: readonly string[], most = 5): string {
  const more = entries.length > most ? ` (+${entries.length - most} more)` : "";
  return entries.slice(0, most).map((entry) => slotText(clipEnd(entry, 300))).join(", ") + more;
}
