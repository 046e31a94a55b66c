import type { Said } from "../model/entry.ts";
import { isBrief, isGateSummary, SKILL_NAME, withoutOurs } from "../model/markup.ts";
import { withoutDraft } from "../record/replies.ts";
import { idOf } from "../text/id_of.ts";
import { isOwnCall } from "./is_own_call.ts";
import type { Kind } from "./kinds.ts";

/** Where a text comes from. A `tool` is any but the shell and the editors, and most often reads a file. */
export type Source =
  | "title"
  | "user"
  | "agent"
  | "report"
  | "command"
  | "output"
  | "error"
  | "edit"
  | "tool"
  | "summary"
  | "context";

/** How a command ended. It is empty until its result has come. */
export interface CommandEnd {
  /** The end of what it printed. */
  text?: string;
  failed?: boolean;
}

/** A text of a session, with where it comes from. */
export interface Sourced {
  said: Said;
  source: Source;
  time: string;
  outcome?: CommandEnd;
}

/** So much is kept around what may be shown of a text: enough to hold all of any secret that is shown in part. */
export const SURROUNDINGS = 20_000;

/** A text less what it quotes of ours, under the whole one's id; undefined if it has nothing else. */
function unquoted(said: Said): Said | undefined {
  const text = said.kind === "tool_call" ? said.text : withoutOurs(said.text);
  if (text.length === said.text.length) return said;
  return text.trim() ? { ...said, id: idOf(said), text: text.trim() } : undefined;
}

function sourceOfMessage(said: Said): Source | undefined {
  const { kind, text } = said;
  if (kind === "user") return said.via === "shell" ? "command" : withoutDraft(text) ? "user" : "summary";
  if (kind === "opaque" || isBrief(text) || isGateSummary(text)) return undefined;
  if (kind === "context") {
    return said.skill?.endsWith(SKILL_NAME)
      ? undefined
      : said.relay?.role === "report"
      ? "report"
      : "context";
  }
  return kind === "summary" || withoutDraft(text).length < text.length / 2 ? "summary" : "agent";
}

/** Tells the source of each text of a stream; undefined for a copy, for what we wrote, and for another kind. */
export function sourceTeller(kind?: Kind): (said: Said, time: string) => Sourced | undefined {
  const calls = new Map<string, { source: Source | "own"; outcome?: CommandEnd }>();
  return (whole, time) => {
    const said = whole.copy ? undefined : unquoted(whole);
    if (!said) return undefined;
    const found = (source?: Source, wider?: Source): Sourced | undefined =>
      source && (!kind || kind === source || kind === wider) ? { said, source, time } : undefined;
    if (said.kind === "tool_call") {
      const source = said.changes ? "edit" : said.runs ? "command" : "tool";
      const isOwn = source === "command" && said.subjects.length > 0 && said.subjects.every(isOwnCall);
      const outcome = source === "command" ? {} : undefined;
      calls.set(said.call_id, { source: isOwn ? "own" : source, outcome });
      const call = isOwn ? undefined : found(source);
      return call && Object.assign(call, { outcome });
    }
    if (said.kind !== "tool_result") {
      const source = sourceOfMessage(said);
      return found(source, source === "report" ? "agent" : undefined);
    }
    const { source: call = "command", outcome } = calls.get(said.call_id) ?? {};
    calls.delete(said.call_id);
    if (outcome) Object.assign(outcome, { text: said.text.slice(-SURROUNDINGS), failed: said.is_error });
    // What the user typed into a result is an entry of its own.
    if (call === "own" || said.user_text) return undefined;
    const source = said.is_error ? "error" : said.relay ? "report" : call === "command" ? "output" : call;
    return found(source, said.relay ? "agent" : call);
  };
}
