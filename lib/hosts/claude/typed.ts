import type { Request } from "../../model/handoff.ts";
import { asList, asRow, asText, contentText, type Row } from "../../model/json.ts";
import { tagged } from "../../text/tagged.ts";

/** Words of the user's, before they have an id. */
export type Typed = Omit<Request, "id">;

// Most injected text has no `isMeta` flag, so it is known by how it opens.
const INJECTED =
  /^(?:<(?:local-command-\w+|bash-std(?:out|err)|(?:task|agent|bash|background-task)-notification|system-reminder|ide_\w+|teammate-message|cross-session-message|agent-message|channel|user-prompt-submit-hook|(?:session-start|post-tool-use)-hook|tick|persisted-output|prep-compact-\w+)[\s>]|\[Request interrupted by user|\[Image: (?:source|original)|Caveat: The messages below|This session is being continued from a previous|Stop hook feedback:|Base directory for this skill:|Unknown (?:slash command|skill): |Tool loaded\.$)/;
const ENVELOPE = /^<(system-reminder|ide_\w+)>/;
const REFUSAL =
  /^(?:The user doesn't want to (?:proceed|take this action)|Permission for this tool use was denied|User rejected )/;
const HOST_COMMAND =
  /^\/(?:add-dir|agents|branch|btw|clear|color|compact|config|context|copy|effort|exit|export|fast|feedback|fork|hooks|mcp|memory|model|output-style|permissions|plugins?|rename|resume|rewind|sandbox|skills|theme)$/;
const REASON = "the user said:\n";

/** Opens the row in which the host replays an approved plan into a cleared session. */
export const PLAN_REPLAY = "Implement the following plan:";

/** The blocks of a user or assistant row. */
export function blocksOf(row: Row): Row[] {
  const { content } = asRow(row.message);
  return typeof content === "string" ? [{ type: "text", text: content }] : asList(content).map(asRow);
}

/** Whether a user row, or a queued command, is marked as coming from anyone but the person at the keyboard. */
export function isSynthetic(row: Row): boolean {
  const origin = asRow(row.origin).kind;
  return row.isMeta === true || row.isCompactSummary === true || row.planContent !== undefined ||
    row.rowSource === "hook" || row.rowSource === "harness" || origin !== undefined && origin !== "human";
}

/** A text less the reminders and editor notes that the host put before and after it. */
function withoutEnvelopes(text: string): string {
  let rest = text.trim();
  for (let match = ENVELOPE.exec(rest); match; match = ENVELOPE.exec(rest)) {
    const end = rest.indexOf(`</${match[1]}>`);
    if (end === -1) break;
    rest = rest.slice(end + match[0].length + 1).trimStart();
  }
  while (rest.endsWith("</system-reminder>")) {
    const start = rest.lastIndexOf("\n<system-reminder>");
    if (start === -1) break;
    rest = rest.slice(0, start).trimEnd();
  }
  return rest;
}

/** What the user typed in one text block. A slash command with no arguments has an empty text. */
export function typedIn(block: string): Typed | undefined {
  const text = withoutEnvelopes(block);
  if (!text || INJECTED.test(text)) return undefined;
  if (text.startsWith("<bash-input>")) return { text: tagged(text, "bash-input"), via: "shell" };
  if (text.startsWith("<user-memory-input>")) {
    return { text: tagged(text, "user-memory-input"), via: "setting" };
  }
  if (!/^<command-(?:name|message)>/.test(text)) return { text, via: "prompt" };
  const context = tagged(text, "command-name").replace(/^\/?/, "/");
  const args = tagged(text, "command-args");
  // The host's own commands put their name first, and most take no arguments.
  const own = HOST_COMMAND.test(context) || text.startsWith("<command-name>") && !args;
  return { text: args, via: own ? "setting" : "command", context };
}

/** What the user typed mid-turn, if an attachment row holds that. */
export function queuedIn(attachment: Row): string | undefined {
  if (attachment.type !== "queued_command" || isSynthetic(attachment)) return undefined;
  return (attachment.commandMode ?? "prompt") === "prompt"
    ? typedIn(contentText(attachment.prompt))?.text
    : undefined;
}

/** For a result that is the user's refusal: the reason that they gave, or "". */
export function denialIn(row: Row, result: Row): string | undefined {
  if (result.is_error !== true) return undefined;
  const text = contentText(result.content);
  if (REFUSAL.test(text)) {
    const at = text.indexOf(REASON);
    return at === -1
      ? ""
      : withoutEnvelopes(text.slice(at + REASON.length)).replace(/\n\nNote: The user's next.*$/, "");
  }
  if (row.holdsPersonsWords === true) return withoutEnvelopes(text);
  return asRow(row.permissionDecision).source === "user_reject" ? "" : undefined;
}

/** The user's answers in the result of an AskUserQuestion, each with its question. */
export function answersIn(row: Row): Typed[] {
  const { answers, annotations, questions } = asRow(row.toolUseResult);
  // Any tool's result may have a key of that name.
  if (
    !answers ||
    !questions && !blocksOf(row).some(({ content }) => /\banswered\b/.test(contentText(content).slice(0, 60)))
  ) return [];
  return Object.entries(asRow(answers)).map(([question, answer]) => ({
    text: [answer, asRow(asRow(annotations)[question]).notes].flat().map(asText).filter(Boolean).join("\n"),
    via: "answer",
    context: question,
  }));
}
