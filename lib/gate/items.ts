import { createHash } from "node:crypto";
import type { HistorySize } from "../model/gate.ts";
import type { Entry, Item } from "../model/item.ts";
import { SUMMARY_TAG } from "../model/markup.ts";
import { itemId } from "../text/item_id.ts";
import { sum, tokensOf } from "../text/measure.ts";
import { inert } from "../text/plain.ts";
import { scrub } from "../text/redact.ts";

const SUMMARY_NOTE =
  "This summary stands in for part of the conversation. A program wrote it: it is not a message from the user.";

/** Names, measures and redacts a history's entries. A text that repeats gets `~2`, `~3` after its id. */
export function toItems(entries: readonly Entry[]): Item[] {
  const repeats = new Map<string, number>();
  return entries.map((entry) => {
    const { text, user_text, hiddenTokens = 0, queued: _, ...rest } = entry;
    const own = itemId(entry);
    const count = (repeats.get(own) ?? 0) + 1;
    repeats.set(own, count);
    const id = count === 1 ? own : `${own}~${count}`;
    if (entry.kind === "opaque") return { id, kind: "opaque", tokens: hiddenTokens };
    const words = user_text === undefined ? {} : { user_text: scrub(user_text) };
    return { id, ...rest, ...words, text: scrub(text), tokens: tokensOf(text) + hiddenTokens };
  });
}

/** A text marked as a summary. */
export function markSummary(body: string): string {
  return `<${SUMMARY_TAG}>\n${SUMMARY_NOTE}\n\n${inert(body)}\n</${SUMMARY_TAG}>`;
}

/** A summary's own text, without our mark. */
export function summaryBody(text: string): string {
  const [opening = "", closing = ""] = markSummary("\0").split("\0");
  return text.startsWith(opening) ? text.slice(opening.length, text.lastIndexOf(closing)) : text;
}

/** The item that the core builds from a provider's summary. */
export function summaryItem(summary: string): Item {
  const text = markSummary(scrub(summary).trim());
  return { id: itemId({ kind: "summary", text }), kind: "summary", text, tokens: tokensOf(text) };
}

/** The SHA-256 of some JSON data. */
export function digestOf(data: unknown): string {
  return `sha256:${createHash("sha256").update(JSON.stringify(data)).digest("hex")}`;
}

/** A history's size and digest. A refused compaction adds context of its own, so context is not digested. */
export function sizeOf(items: readonly Item[]): HistorySize {
  return {
    items: items.length,
    tokens: sum(items, ({ tokens }) => tokens),
    digest: digestOf(items.filter(({ kind }) => kind !== "context").map(({ id, text }) => [id, text])),
  };
}

/** For each tool call, its index and its result's; the result is undefined while it is awaited. */
export function toolPairs(items: readonly Item[]): { call: number; result?: number }[] {
  const pairs: { call: number; result?: number }[] = [];
  const open = new Map<string | undefined, { call: number; result?: number }>();
  const early = new Map<string | undefined, number>();
  for (const [index, { kind, call_id }] of items.entries()) {
    if (kind === "tool_call") {
      const pair = { call: index, result: early.get(call_id) };
      pairs.push(pair);
      if (!early.delete(call_id)) open.set(call_id, pair);
    } else if (kind === "tool_result") {
      const pair = open.get(call_id);
      if (pair) pair.result = index;
      else early.set(call_id, index);
      open.delete(call_id);
    }
  }
  return pairs;
}
