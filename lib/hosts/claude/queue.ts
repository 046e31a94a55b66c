import type { Emit } from "../../model/entry.ts";
import { asText, contentText, type Row } from "../../model/json.ts";
import { hash } from "../../text/hash.ts";
import { scrubWithin } from "../../text/redact.ts";
import { endsIn } from "./notices.ts";
import { typedIn } from "./typed.ts";

/** The host's queue of messages that wait for the agent. */
export interface Queue {
  /** `text` is empty for one that is not the user's words. */
  waiting: { key: number; text: string }[];
  /** Mid-turn messages that were counted from one of their two traces, and may yet show the other. */
  delivered: { key: number; trace: "queue" | "attachment" }[];
}

const LONGEST_QUEUE = 32;

/**
 * Follows a `queue-operation` row. In 2.1.33 a `remove` is the only trace of a message that was
 * typed mid-turn, and does not repeat its text; after a `dequeue` the message gets a row of its own.
 */
export function queueOperation(queue: Queue, row: Row, emit: Emit): void {
  const content = contentText(row.content).trim();
  const key = hash(content);
  if (row.operation === "enqueue") {
    endsIn(content).forEach(emit);
    const typed = isSlashCommand(content) ? "" : typedIn(content)?.text ?? "";
    if (queue.waiting.push({ key, text: typed }) > LONGEST_QUEUE) queue.waiting.shift();
    return;
  }
  const at = content ? queue.waiting.findIndex((entry) => entry.key === key) : 0;
  const [entry] = row.operation === "popAll" && !content
    ? queue.waiting.splice(0)
    : queue.waiting.splice(at, at < 0 ? 0 : 1);
  // Hosts that give a reason also write an attachment, which says better who wrote the message.
  if (row.operation === "remove" && entry?.text && !asText(row.reason)) {
    // The text may have waited in the store, so its id must not depend on whether it did.
    deliver(queue, { key: entry.key, text: storable(entry.text), trace: "queue" }, emit);
  }
}

/** A queued text as it may be stored. */
export function storable(text: string): string {
  return scrubWithin(text, 100_000);
}

/** Counts the words of a `queued_command` attachment, unless the queue has just shown them. */
export function queuedWords(queue: Queue, text: string, emit: Emit): void {
  deliver(queue, { key: hash(text), text, trace: "attachment" }, emit);
}

function isSlashCommand(content: string): boolean {
  return /^\/[\w:-]+(?:\s|$)/.test(content);
}

function deliver(
  queue: Queue,
  { key, text, trace }: Queue["waiting"][0] & Queue["delivered"][0],
  emit: Emit,
): void {
  const twin = queue.delivered.findIndex((other) => other.key === key && other.trace !== trace);
  if (twin !== -1) return void queue.delivered.splice(twin, 1);
  if (queue.delivered.push({ key, trace }) > LONGEST_QUEUE) queue.delivered.shift();
  emit({ kind: "user", text, via: "mid_turn", attached: true });
}
