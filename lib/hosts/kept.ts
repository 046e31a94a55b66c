import type { Message, Said } from "../model/entry.ts";

/** A part of a new history: a summary's text, or a message with those of its entries that stay. */
export type Kept = string | { message: Message; entries: Said[]; whole: boolean };

/** Groups a new history, in which each kept entry stands by itself, into the host's messages. */
export function groupKept(history: readonly (string | Said)[], messages: readonly Message[]): Kept[] {
  const owners = new Map(
    messages.flatMap((message) => message.entries.map((entry) => [entry, message] as const)),
  );
  const kept: Kept[] = [];
  for (const piece of history) {
    const message = typeof piece === "string" ? undefined : owners.get(piece);
    const last = kept.at(-1);
    if (typeof piece === "string") kept.push(piece);
    else if (typeof last === "object" && last.message === message) {
      last.whole = last.entries.push(piece) === message.entries.length;
    } else if (message) kept.push({ message, entries: [piece], whole: message.entries.length === 1 });
  }
  return kept;
}
