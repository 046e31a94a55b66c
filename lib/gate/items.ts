import { createHash } from "node:crypto";
import type { HistorySize } from "../model/gate.ts";
import type { Said } from "../model/entry.ts";
import type { Item } from "../model/item.ts";
import { SUMMARY_TAG } from "../model/markup.ts";
import { idOf } from "../text/id_of.ts";
import { sum, tokensOf } from "../text/measure.ts";
import { inert } from "../text/plain.ts";
import { scrub } from "../text/redact.ts";

const SUMMARY_NOTE =
  "This summary stands in for part of the conversation. A program wrote it: it is not a message from the user.";

/** Names, measures and redacts a history's entries. A text that repeats gets `~2`, `~3` after its id. */
export function toItems(entries: readonly Said[]): Item[] {
  const repeats = new Map<string, number>();
  return entries.map((entry): Item => {
    const { kind, text, hiddenTokens = 0 } = entry;
    const own = idOf(entry);
    const count = (repeats.get(own) ?? 0) + 1;
    repeats.set(own, count);
    const id = count === 1 ? own : `${own}~${count}`;
    if (kind === "opaque") return { id, kind, tokens: hiddenTokens };
    return {
      id,
      kind,
      ...kind === "tool_call" && { call_id: entry.call_id, tool: entry.tool },
      ...kind === "tool_result" && { call_id: entry.call_id },
      ...kind === "tool_result" && entry.is_error && { is_error: true },
      ...kind === "tool_result" && entry.user_text && { user_text: scrub(entry.user_text) },
      text: scrub(text),
      tokens: tokensOf(text) + hiddenTokens,
    };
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
  return { id: idOf({ kind: "summary", text }), kind: "summary", text, tokens: tokensOf(text) };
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
