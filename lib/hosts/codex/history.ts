import type { CompactionPath } from "../../model/gate.ts";
import type { Entry } from "../../model/item.ts";
import { asList, asRow, asText, contentText, jsonText, type Row } from "../../model/json.ts";
import { isGateSummary, splitBeforeBrief } from "../../model/markup.ts";
import { IMAGE_TOKENS, tokensOf } from "../../text/measure.ts";
import type { History, Message } from "../host.ts";
import { unwrap } from "./commands.ts";
import { answersIn, continuationIn, kindsOf, typedIn } from "./rows.ts";

const INJECTED =
  /^\s{0,8}(?:<(?:environment_context|user_instructions|recommended_plugins|user_action|turn_aborted|skill|subagent_notification|user_shell_command|goal_context|hook_prompt|codex_\w+|image|\/image|prep-compact-\w+)[\s>]|# AGENTS\.md instructions)/;
// A script completes even if its command fails, which then shows only in what the script prints.
const FAILED =
  /^(?:apply_patch verification|\w+) failed|^Script [^]*?(?:"exit_code": ?|\nProcess exited with code )[1-9]/;
const SUMMARY_PREAMBLE = "Another language model started to solve this problem";

const REMOTE_PATHS: Record<string, CompactionPath> = {
  compaction_summary: "remote_v1",
  compaction: "remote_v2",
};

function isEncryptedSummary(item: unknown): boolean {
  return Object.hasOwn(REMOTE_PATHS, asText(asRow(item).type));
}

/** Base64 of a cipher text is about twice the size of what the model reads. */
function encryptedTokens(item: Row): number {
  return Math.ceil(tokensOf(asText(item.encrypted_content)) / 2);
}

function blockEntry(message: Row, index: number): Entry[] {
  const block = asRow(asList(message.content)[index]);
  const text = asText(block.text);
  const kind = kindsOf(message)[index] ?? "unknown";
  if (block.type === "input_image") return [{ kind: "context", text: "[image]", hiddenTokens: IMAGE_TOKENS }];
  if (!text.trim()) return [];
  if (message.role === "assistant") return [{ kind: "assistant", text }];
  // In reset mode one hook delivers the new history and then the brief.
  const [summary = "", brief] = isGateSummary(text) ? splitBeforeBrief(text) : [];
  if (brief) return [{ kind: "summary", text: summary }, { kind: "context", text: brief }];
  if (kind === "compaction.summary" || isGateSummary(text) || text.startsWith(SUMMARY_PREAMBLE)) {
    return [{ kind: "summary", text }];
  }
  const typed = message.role === "user" &&
    (kind === "user.text" || kind === "unknown" && !INJECTED.test(text));
  return [typed ? { kind: "user", text: typedIn(text) } : { kind: "context", text }];
}

function itemEntries(item: Row): Entry[] {
  const type = asText(item.type);
  if (type === "message" || type === "agent_message") {
    return asList(item.content).flatMap((_, index) => blockEntry(item, index));
  }
  if (isEncryptedSummary(item)) {
    // The text is never shown; it only tells one such item from another.
    const text = `${type} ${asText(item.encrypted_content).slice(-64)}`;
    return [{ kind: "opaque", text, hiddenTokens: encryptedTokens(item) }];
  }
  const call_id = asText(item.call_id);
  if (type.endsWith("_call")) {
    const input = item.arguments ?? item.input ?? item.action ?? {};
    const text = typeof input === "string" ? input : jsonText(input);
    // A web search has no output of its own.
    return [
      call_id
        ? { kind: "tool_call", call_id, tool: asText(item.name) || type, text }
        : { kind: "context", text },
    ];
  }
  if (!type.endsWith("_output")) return [];
  const entry: Entry = { kind: "tool_result", call_id, text: contentText(item.output) };
  const words = answersIn(entry.text).map(([, answer]) => answer).join("\n");
  if (FAILED.test(entry.text.slice(0, 600)) || unwrap(entry.text).exitCode) entry.is_error = true;
  if (words) entry.user_text = words;
  return [entry];
}

/** What one row puts into the model's context. Reasoning is never among it. */
export function entriesOf(row: Row): Entry[] {
  if (row.type !== "response_item") return [];
  const entries = itemEntries(asRow(row.payload));
  return asRow(row.metadata).compaction_output
    ? entries.map((entry) => ({ ...entry, kind: "summary" }))
    : entries;
}

/** The live context of a Codex session. */
export class CodexHistory implements History {
  messages: Message[] = [];
  boundary?: string;
  path?: CompactionPath;
  #reasoning: Row[] = [];
  #thread = "";

  add(row: Row): void {
    const payload = asRow(row.payload);
    if (row.type === "session_meta") this.#thread = asText(payload.id);
    if (row.type === "compacted" || continuationIn(row)) {
      this.messages = [];
      this.#reasoning = [];
      this.boundary = row.type === "compacted"
        ? asText(payload.window_id) || asText(row.timestamp)
        : this.#thread;
      for (const item of asList(payload.replacement_history)) this.#addItem(asRow(item));
      const last = asText(asRow(asList(payload.replacement_history).findLast(isEncryptedSummary)).type);
      this.path = REMOTE_PATHS[last] ?? "local";
      this.#markSummary(asText(payload.message));
    } else if (row.type === "response_item" && !asRow(row.metadata).compaction_output) this.#addItem(payload);
  }

  #addItem(item: Row): void {
    if (item.type === "reasoning") return void this.#reasoning.push(item);
    const entries = itemEntries(item);
    if (!entries[0]) return;
    for (const thought of this.#reasoning) {
      entries[0].hiddenTokens = (entries[0].hiddenTokens ?? 0) + encryptedTokens(thought);
    }
    this.messages.push({ entries, native: [...this.#reasoning.splice(0), item] });
  }

  /** Older rollouts give a local summary only as the record's `message`. */
  #markSummary(text: string): void {
    if (!text) return;
    const own = this.messages.flatMap(({ entries }) => entries).findLast((entry) =>
      entry.text.includes(text)
    );
    if (own) own.kind = "summary";
    else this.messages.push({ entries: [{ kind: "summary", text }], native: [textMessage("user", text)] });
  }
}

/** A message in the form that Codex takes. */
export function textMessage(role: "user" | "developer" | "assistant", text: string): Row {
  return {
    type: "message",
    role,
    content: [{ type: role === "assistant" ? "output_text" : "input_text", text }],
  };
}
