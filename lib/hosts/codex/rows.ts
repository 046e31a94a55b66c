import type { Usage } from "../../model/event.ts";
import { asList, asNumber, asRow, asText, contentText, parseRow, type Row } from "../../model/json.ts";
import type { Base } from "../host.ts";

const MARKER = /^<prep-compact-continues thread="([\w-]+)" offset="(\d+)">/;
const REQUEST_HEADING = /^## My request(?: for Codex)?:/m;
const WRAPPER = /^\s{0,8}(?:<|# (?!Diff comments|Response annotations))/;

/** Opens a thread that `compact` made, and names the rollout and the offset that it continues from. */
export function continuationMarker({ id, end }: Base): string {
  return `<prep-compact-continues thread="${id}" offset="${end}">This thread continues an earlier one, compacted.</prep-compact-continues>`;
}

/** The base that a row names, if it is our marker. Only a developer message counts: no user or tool can write one. */
export function continuationIn(row: Row): Base | undefined {
  const payload = asRow(row.payload);
  if (row.type !== "response_item" || payload.role !== "developer") return undefined;
  const [, id, end] = MARKER.exec(contentText(payload.content)) ?? [];
  return id && !kindsOf(payload).includes("hooks.additional_context") ? { id, end: Number(end) } : undefined;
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
  if (!output.startsWith('{"answers"')) return [];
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

/** Whether a row is something that the model said or called. */
export function isModelOutput(row: Row): boolean {
  const { type, role } = asRow(row.payload);
  return row.type === "response_item" &&
    (role === "assistant" || type === "reasoning" || asText(type).endsWith("_call"));
}
