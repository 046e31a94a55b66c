import type { Said } from "../model/entry.ts";
import { isBrief, isGateSummary, SKILL_NAME } from "../model/markup.ts";
import { withoutDraft } from "../record/replies.ts";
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

/** `prep-compact recall x`, `'/my bin/prep-compact' brief`: what these print only echoes a transcript. */
const OWN_CALL = /prep-compact\S{0,20} (?:recall|search|facts|brief|draft|handoff|items|audit|sessions)\b/;

function sourceOfMessage(said: Said): Source | undefined {
  const { kind, text } = said;
  if (kind === "opaque" || isBrief(text) || isGateSummary(text)) return undefined;
  if (kind === "context") {
    return said.skill?.endsWith(SKILL_NAME)
      ? undefined
      : said.relay?.role === "report"
      ? "report"
      : "context";
  }
  if (kind === "summary" || withoutDraft(text).length < text.length / 2) return "summary";
  return kind === "user" ? "user" : "agent";
}

/** Tells the source of each text of a stream; undefined for a copy, for what we wrote, and for another kind. */
export function sourceTeller(kind?: Kind): (said: Said) => Source | undefined {
  const calls = new Map<string, Source | "own">();
  const ofKind = (source?: Source, wider?: Source): Source | undefined =>
    !kind || kind === source || kind === wider ? source : undefined;
  return (said) => {
    if (said.copy) return undefined;
    if (said.kind === "tool_call") {
      const source = said.changes ? "edit" : said.runs ? "command" : "tool";
      const isOwn = !said.changes && said.subjects.some((command) => OWN_CALL.test(command));
      calls.set(said.call_id, isOwn ? "own" : source);
      return isOwn ? undefined : ofKind(source);
    }
    if (said.kind !== "tool_result") {
      const source = sourceOfMessage(said);
      return ofKind(source, source === "report" ? "agent" : undefined);
    }
    const call = calls.get(said.call_id) ?? "command";
    calls.delete(said.call_id);
    // What the user typed into a result is an entry of its own.
    if (call === "own" || said.user_text) return undefined;
    const source = said.is_error ? "error" : said.relay ? "report" : call === "command" ? "output" : call;
    return ofKind(source, said.relay ? "agent" : call);
  };
}
