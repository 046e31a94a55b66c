import type { Emit } from "../../model/event.ts";
import type { Entry } from "../../model/item.ts";
import { asList, asRow, asText, contentText, jsonText, type Row } from "../../model/json.ts";
import { isGateSummary } from "../../model/markup.ts";
import { IMAGE_TOKENS, tokensOf } from "../../text/measure.ts";
import type { History, Message } from "../host.ts";
import { isBoundary } from "./gauge.ts";
import { type Queue, queuedWords, queueOperation } from "./queue.ts";
import { answersIn, blocksOf, denialIn, isSynthetic, queuedIn, typedIn } from "./typed.ts";

const RESTORED = ["compact_file_reference", "file", "plan_file_reference", "task_status", "todo"];

/** The rows from before a boundary that stay in the context. */
export function preservedBy(boundary: Row): string[] {
  return asList(asRow(asRow(boundary.compactMetadata).preservedMessages).uuids).map(asText);
}

function textEntry(row: Row, text: string): Entry {
  if (row.type === "assistant") return { kind: "assistant", text };
  if (row.isCompactSummary === true || isGateSummary(text)) return { kind: "summary", text };
  // The plan that a cleared session opens with is its whole task.
  if (row.planContent !== undefined) return { kind: "summary", text };
  // A message that the gate rebuilt is still the user's.
  const typed = isSynthetic(row) && row.rowSource !== "hook" ? undefined : typedIn(text);
  if (!typed || typed.via === "setting") return { kind: "context", text };
  return { kind: "user", text: typed.text || typed.context || text };
}

function blockEntry(row: Row, block: Row): Entry | undefined {
  switch (block.type) {
    case "text":
      return asText(block.text).trim() ? textEntry(row, asText(block.text)) : undefined;
    case "image":
      return { kind: "context", text: "[image]", hiddenTokens: IMAGE_TOKENS };
    case "tool_use":
      return {
        kind: "tool_call",
        call_id: asText(block.id),
        tool: asText(block.name),
        text: jsonText(block.input),
      };
    case "tool_result": {
      const entry: Entry = {
        kind: "tool_result",
        call_id: asText(block.tool_use_id),
        text: contentText(block.content),
      };
      const words = denialIn(row, block) ||
        answersIn(row).map(({ context, text }) => `${context} ${text}`).join("\n");
      if (block.is_error === true) entry.is_error = true;
      if (words) entry.user_text = words;
      const images = asList(block.content).filter((part) => asRow(part).type === "image").length;
      if (images > 0) entry.hiddenTokens = images * IMAGE_TOKENS;
      return entry;
    }
  }
}

/** What one row puts into the model's context. Reasoning is never among it. */
export function entriesOf(row: Row): Entry[] {
  if (row.isSidechain === true || asRow(row.message).model === "<synthetic>" && row.rowSource !== "hook") {
    return [];
  }
  if (row.type === "user" || row.type === "assistant") {
    return blocksOf(row).flatMap((block) => blockEntry(row, block) ?? []);
  }
  const queued = row.operation === "enqueue" ? typedIn(contentText(row.content)) : undefined;
  if (queued) return [{ kind: "user", text: queued.text, queued: true }];
  if (row.type !== "attachment") return [];
  const attachment = asRow(row.attachment);
  const typed = queuedIn(attachment);
  if (typed) return [{ kind: "user", text: typed }];
  if (attachment.type === "queued_command") {
    return [{ kind: "context", text: contentText(attachment.prompt) }];
  }
  if (attachment.type === "hook_additional_context") {
    return asList(attachment.content).map((text) => ({ kind: "context", text: asText(text) }));
  }
  return RESTORED.includes(asText(attachment.type)) ? [{ kind: "context", text: jsonText(attachment) }] : [];
}

/** The live context of a Claude Code session. */
export class ClaudeHistory implements History {
  messages: Message[] = [];
  boundary?: string;
  readonly #seen = new Set<string>();
  readonly #queue: Queue = { waiting: [], delivered: [] };
  /** How many messages at the front were preserved, and still wait for their summary to go before them. */
  #preserved = 0;
  #reasoning = 0;

  add(row: Row): void {
    const key = asText(row.uuid);
    if (key && this.#seen.has(key) || row.isSidechain === true) return;
    this.#seen.add(key);

    const typed = queuedIn(asRow(row.attachment));
    if (typed || row.type === "queue-operation") return this.#addQueued(row, typed);
    if (isBoundary(row)) {
      const kept = preservedBy(row);
      this.messages = this.messages.filter((message) => message.key && kept.includes(message.key));
      this.#preserved = this.messages.length;
      this.boundary = key;
      return;
    }
    if (row.type === "assistant") {
      this.#reasoning += tokensOf(blocksOf(row).map((block) => asText(block.thinking)).join(""));
    }
    const entries = entriesOf(row);
    if (!entries[0]) return;
    if (this.#reasoning > 0) entries[0].hiddenTokens = this.#reasoning;
    this.#reasoning = 0;
    if (row.isCompactSummary === true && this.#preserved > 0) this.messages.unshift({ key, entries });
    else this.messages.push({ key, entries });
    if (row.isCompactSummary === true) this.#preserved = 0;
  }

  #addQueued(row: Row, typed: string | undefined): void {
    const emit: Emit = (event) => {
      if (event.kind !== "request") return;
      this.messages.push({
        key: asText(row.uuid),
        attached: true,
        entries: [{ kind: "user", text: event.text }],
      });
    };
    if (typed) queuedWords(this.#queue, typed, emit);
    else queueOperation(this.#queue, row, emit);
  }
}
