import type { Link, Usage } from "../../model/entry.ts";
import { asList, asNumber, asRow, asText, contentText, parseRow, type Row } from "../../model/json.ts";

const MARKER = /^<prep-compact-continues thread="([\w-]+)" offset="(\d+)">/;
const REQUEST_HEADING = /^## My request(?: for Codex)?:/m;
/** How the editors and the app open what they put before a request. Any other heading is the user's own. */
const WRAPPER =
  /^\s{0,8}(?:<[\w-]+-context\b|# (?:Context from my IDE setup|Files (?:mentioned|pasted) by the user|In app browser|Chrome tabs|Selected text|Review findings|Applications mentioned by the user):)/;

/** The prompt that Codex writes for "clear context and implement", with the path of the plan's file. */
export const APPROVED_PLAN = /^Read the approved plan at (.+[\\/]approved-plan\.md) and implement it\./;

/** Opens a thread that `compact` made, and names the rollout and the offset that it continues from. */
export function continuationMarker(id: string, end: number): string {
  return `<prep-compact-continues thread="${id}" offset="${end}">This thread continues an earlier one, compacted.</prep-compact-continues>`;
}

/** The link in an item, if it is our marker. Only a developer message counts: no user or tool can write one. */
export function continuationIn(item: Row): Link | undefined {
  if (item.role !== "developer") return undefined;
  const [, id, end] = MARKER.exec(contentText(item.content)) ?? [];
  return id && !kindsOf(item).includes("hooks.additional_context") ? { id, end: Number(end) } : undefined;
}

/** Who wrote each block of a message, such as `user.text`. Older rollouts do not say. */
export function kindsOf(message: Row): readonly unknown[] {
  return asList(asRow(message.internal_chat_message_metadata_passthrough).content_item_kinds);
}

/** A user message less the open tabs and selections that an editor puts before it. */
export function typedIn(message: string): string {
  const heading = WRAPPER.test(message) ? REQUEST_HEADING.exec(message) : null;
  return message.slice(heading ? heading.index + heading[0].length : 0).trim();
}

/** The user's answers in the output of `request_user_input`, by question id. */
export function answersIn(output: string): [string, string][] {
  return Object.entries(asRow(parseRow(output)?.answers))
    .map(([id, answer]) => [id, asList(asRow(answer).answers).map(asText).join("\n")]);
}

/** A row's reading of the gauge. */
export function gaugeOf(row: Row): Usage | "compacted" | undefined {
  if (row.type === "compacted") return "compacted";
  const payload = asRow(row.payload);
  if (payload.type !== "token_count") return undefined;
  const info = asRow(payload.info);
  const tokens = asNumber(asRow(info.last_token_usage).total_tokens);
  return tokens > 0 ? { tokens, window: asNumber(info.model_context_window) || undefined } : undefined;
}
