import type { Entry } from "../../model/item.ts";
import { asList, asRow, asText, type Row } from "../../model/json.ts";
import { isBrief } from "../../model/markup.ts";
import type { Message } from "../host.ts";
import type { Kept } from "../kept.ts";
import { entriesOf } from "./history.ts";

/** A message of the `session.compact` mod, as the transcript would have it. */
function asTranscriptRow(live: Row): Row {
  const results = asList(live.toolResults).map(asRow);
  const content = [
    ...results.map(({ tool_use_id, text, isError }) => ({
      type: "tool_result",
      tool_use_id,
      content: text,
      is_error: isError,
    })),
    { type: "text", text: live.text },
    ...asList(live.toolUses).map(asRow).map(({ tool_use_id, tool, input }) => ({
      type: "tool_use",
      id: tool_use_id,
      name: tool,
      input,
    })),
  ];
  return { type: live.role, message: { content }, toolUseResult: results[0]?.result };
}

/**
 * The history that the mod hands over, completed from the transcript. The mod says what the model
 * sees; only the transcript says who wrote a text, and has what the user typed mid-turn.
 */
export function liveHistory(live: readonly Row[], recorded: readonly Message[]): Message[] {
  const handles = new Set(live.map(({ handle }) => handle));
  const known = new Map<unknown, { message?: Message; hung: Message[] }>();
  const messages: Message[] = [];
  let hung = messages;
  for (const message of recorded) {
    if (message.key && handles.has(message.key)) known.set(message.key, { message, hung: hung = [] });
    else if (message.attached || hung !== messages) hung.push(message);
  }

  let reasoning: Row[] = [];
  for (const native of live) {
    const { message, hung = [] } = known.get(native.handle) ?? {};
    const seen = entriesOf(asTranscriptRow(native));
    // The host may have cleared an old result since it was recorded.
    const entries = message?.entries.map((entry): Entry =>
      entry.kind === "tool_result"
        ? {
          ...entry,
          text: seen.find(({ call_id }) => call_id === entry.call_id)?.text ?? "",
        }
        : entry
    ) ?? seen;
    const burdened = hung.some(({ entries }) => entries.some(({ text }) => isBrief(text)));
    if (entries.length === 0) reasoning.push(native);
    else {
      messages.push({ entries, native: [...reasoning, native], burdened });
      reasoning = [];
    }
    messages.push(...hung.filter(({ attached }) => attached));
  }
  return messages;
}

/** A new history as the mod returns it. A message with its handle keeps all that the host has hung on it. */
export function modMessages(kept: readonly Kept[], history: readonly Message[]): Row[] {
  const staying = new Set(kept.map((piece) => typeof piece === "string" ? undefined : piece.message));
  const carried = new Set<Message>();
  return kept.flatMap((piece): Row[] => {
    if (typeof piece === "string") return [{ role: "user", text: piece, toolUses: [] }];
    const { message, entries, whole } = piece;
    if (carried.has(message)) return [];
    const following = history.slice(history.indexOf(message) + 1);
    const attached = following.slice(0, [...following, undefined].findIndex((next) => !next?.attached));
    if (message.native && whole && !message.burdened && attached.every((next) => staying.has(next))) {
      for (const next of attached) carried.add(next);
      return message.native;
    }
    const native = message.native?.at(-1) ?? {};
    const stays = (part: unknown): boolean =>
      entries.some(({ call_id }) => call_id === asRow(part).tool_use_id);
    const toolResults = asList(native.toolResults).filter(stays);
    return [...message.native?.slice(0, -1) ?? [], {
      role: asText(native.role) || "user",
      text: entries.filter(({ call_id }) => !call_id).map(({ text }) => text).join("\n"),
      toolUses: asList(native.toolUses).filter(stays),
      ...toolResults.length > 0 && { toolResults },
    }];
  });
}
