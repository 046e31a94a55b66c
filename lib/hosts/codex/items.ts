import type { Compacted, Message, Said } from "../../model/entry.ts";
import type { CompactionPath } from "../../model/gate.ts";
import { asList, asRow, asText, contentText, jsonText, type Row } from "../../model/json.ts";
import { isGateSummary, splitBeforeBrief } from "../../model/markup.ts";
import { IMAGE_TOKENS, tokensOf } from "../../text/measure.ts";
import { tagged } from "../../text/tagged.ts";
import { unwrap } from "./commands.ts";
import { isDelegation, messageIn, reportIn } from "./relays.ts";
import { kindsOf, typedIn } from "./rows.ts";
import { type Call, callOf } from "./tools.ts";

const INJECTED =
  /^\s{0,8}(?:<(?:environment_context|user_instructions|recommended_plugins|user_action|turn_aborted|skill|subagent_notification|user_shell_command|goal_context|hook_prompt|codex_\w+|image|\/image|prep-compact-\w+)[\s>]|# AGENTS\.md instructions)/;
// A script completes even if its command fails, which then shows only in what the script prints.
const FAILED =
  /^(?:apply_patch verification|\w+) failed|^Script [^]*?(?:"exit_code": ?|\nProcess exited with code )[1-9]/;
const SUMMARY_PREAMBLE = "Another language model started to solve this problem";

const REMOTE_PATHS = new Map<unknown, CompactionPath>([["compaction_summary", "remote_v1"], [
  "compaction",
  "remote_v2",
]]);

/** Base64 of a cipher text is about twice the size of what the model reads. */
export function encryptedTokens(item: Row): number {
  return Math.ceil(tokensOf(asText(item.encrypted_content)) / 2);
}

function blockEntries(message: Row, index: number): Said[] {
  const block = asRow(asList(message.content)[index]);
  const text = asText(block.text);
  const kind = isDelegation(text) ? "unknown" : kindsOf(message)[index] ?? "unknown";
  if (block.type === "input_image") return [{ kind: "context", text: "[image]", hiddenTokens: IMAGE_TOKENS }];
  if (!text.trim()) return [];
  if (message.role === "assistant") {
    return [{
      kind: "assistant",
      text,
      final: message.phase !== "commentary" && message.phase !== "partial_answer",
    }];
  }
  if (message.role === "developer") {
    // In reset mode one hook delivers the new history and then the brief.
    return (isGateSummary(text) ? splitBeforeBrief(text) : [text])
      .map((text) => isGateSummary(text) ? { kind: "summary", text } : { kind: "context", text, hook: true });
  }
  const summarizes = isGateSummary(text) || text.startsWith(SUMMARY_PREAMBLE);
  if (kind === "compaction.summary" || kind === "unknown" && summarizes) return [{ kind: "summary", text }];
  const relay = message.type === "agent_message"
    ? reportIn(text, asText(message.author))
    : kind === "user.text"
    ? undefined
    : messageIn(text);
  // The event that follows a typed message is what makes it a request.
  const typed = message.role === "user" &&
    (kind === "user.text" || kind === "unknown" && !relay && !INJECTED.test(text));
  if (typed) return [{ kind: "user", text: typedIn(text), via: "prompt", copy: true }];
  return [{
    kind: "context",
    text,
    relay,
    skill: text.startsWith("<skill>") ? tagged(text, "name") : undefined,
  }];
}

/** What an item puts into the model's context. `call` spares parsing a call that the reader has parsed. */
export function itemEntries(item: Row, call?: Call): Said[] {
  const type = asText(item.type);
  if (type === "message" || type === "agent_message") {
    return asList(item.content).flatMap((_, index) => blockEntries(item, index));
  }
  if (REMOTE_PATHS.has(type)) {
    // The text is never shown; it only tells one such item from another.
    const text = `${type} ${asText(item.encrypted_content).slice(-64)}`;
    return [{ kind: "opaque", text, hiddenTokens: encryptedTokens(item) }];
  }
  const call_id = asText(item.call_id);
  if (type.endsWith("_call")) {
    const input = item.arguments ?? item.input ?? item.action ?? {};
    const text = typeof input === "string" ? input : jsonText(input);
    // A web search has no output of its own.
    if (!call_id) return [{ kind: "context", text }];
    const { name, subjects, patches, command } = call ?? callOf(item);
    const runs = command !== undefined || name === "write_stdin" || name === "exec" && !patches;
    return [{ kind: "tool_call", call_id, tool: name, text, subjects, changes: patches, runs }];
  }
  if (!type.endsWith("_output")) return [];
  const text = contentText(item.output);
  // Another thread's message comes as the output of a call that this thread never made.
  if (!call_id) return [{ kind: "context", text, relay: messageIn(text) }];
  const failed = FAILED.test(text.slice(0, 600)) || unwrap(text).exitCode;
  return [{ kind: "tool_result", call_id, text, ...failed && { is_error: true } }];
}

/** A message in the form that Codex takes. */
export function textMessage(role: "user" | "developer" | "assistant", text: string): Row {
  return {
    type: "message",
    role,
    content: [{ type: role === "assistant" ? "output_text" : "input_text", text }],
  };
}

/** The new history that a `compacted` record writes out, and how it was made. */
export function historyIn(
  { replacement_history, message }: Row,
): Pick<Compacted, "history" | "keepsRequests" | "path"> {
  const items = asList(replacement_history).map(asRow);
  const history = items.map((payload): Message => ({ entries: itemEntries(payload), native: [{ payload }] }))
    .filter(({ entries }) => entries.length > 0);
  // Older rollouts give a local summary only as the record's `message`.
  const text = asText(message);
  const holder = history.findLast(({ entries }) => entries.some((entry) => entry.text.includes(text)));
  if (text && holder) {
    holder.entries = holder.entries.map((entry) =>
      entry.text.includes(text) ? { kind: "summary", text: entry.text } : entry
    );
  } else if (text) {
    history.push({ entries: [{ kind: "summary", text }], native: [{ payload: textMessage("user", text) }] });
  }
  return {
    history,
    // With no history on record, Codex builds one from the summary and the messages of the user.
    keepsRequests: !replacement_history,
    path: REMOTE_PATHS.get(items.findLast(({ type }) => REMOTE_PATHS.has(type))?.type) ?? "local",
  };
}
