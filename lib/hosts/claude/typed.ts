import type { Request } from "../../model/handoff.ts";
import { asList, asRow, asText, contentText, type Row } from "../../model/json.ts";
import { tagged } from "../../text/tagged.ts";

/** Words of the user's, before they have an id. */
export type Typed = Omit<Request, "id">;

// Where a row does not say who wrote it, a text is the host's only if it has one of the host's whole forms.
const HOST_TAG =
  /^<(local-command-\w+|bash-std(?:out|err)|(?:task|agent|bash|background-task)-notification|system-reminder|ide_\w+|teammate-message|cross-session-message|agent-message|channel|user-prompt-submit-hook|(?:session-start|post-tool-use)-hook|tick|persisted-output)[\s>]/;
const HOST_SENTENCE =
  /^(?:\[(?:Request interrupted by user|Image: (?:source|original))[^\]]*\]$|Caveat: The messages below were generated|This session is being continued from a previous conversation that|Stop hook feedback:\n|Base directory for this skill: |Unknown (?:slash command|skill): \S+$|Tool loaded\.$)/;
const ENVELOPE = /^<(system-reminder|ide_\w+)>/;
const REFUSAL =
  /^(?:The user doesn't want to (?:proceed with this tool use|take this action)|Permission for this tool use was denied|User rejected tool use$)/;
/** Versions up to 2.1.199, which leave a refusal no other trace than its wording. */
const UNMARKED_REFUSALS = /^(?:1\.|2\.0\.|2\.1\.1?\d?\d$)/;
const HOST_COMMAND =
  /^\/(?:add-dir|advisor|agents|autocompact|background|branch|btw|cd|clear|color|compact|config|context|copy|cost|effort|exit|export|fast|feedback|fork|hooks|login|mcp|memory|model|new|output-style|permissions|plugins?|recap|rename|reset|resume|rewind|sandbox|skills|status|tasks|theme|usage|workflows)$/;
const CLEARS_GOAL = /^(?:clear|stop|off|reset|none|cancel)$/i;
/** The terminal stores a long paste between two of these. */
const PASTE_MARK = /<\/?pasted_content id="\w+">\n?/g;
const REASON = "the user said:\n";

/** The blocks of a user or assistant row. */
export function blocksOf(row: Row): Row[] {
  const { content } = asRow(row.message);
  return typeof content === "string" ? [{ type: "text", text: content }] : asList(content).map(asRow);
}

/** Whether a user row, or a queued command, is marked as coming from anyone but the person at the keyboard. */
function isSynthetic(row: Row): boolean {
  const origin = asRow(row.origin).kind;
  return row.isMeta === true || row.isCompactSummary === true || row.planContent !== undefined ||
    row.rowSource === "harness" || origin !== undefined && origin !== "human";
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

function isHostText(text: string): boolean {
  const tag = HOST_TAG.exec(text)?.[1];
  return tag ? text.includes(`</${tag}>`) : HOST_SENTENCE.test(text);
}

function wrapped(text: string): Typed | undefined {
  if (text.includes("<pasted_content id=") && !text.startsWith("<command-")) {
    return { text: text.replace(PASTE_MARK, "").trim(), via: "prompt" };
  }
  if (!text.endsWith(">")) return undefined;
  if (text.startsWith("<bash-input>")) return { text: tagged(text, "bash-input"), via: "shell" };
  if (text.startsWith("<user-memory-input>")) {
    return { text: tagged(text, "user-memory-input"), via: "setting" };
  }
  if (!/^<command-(?:name|message)>/.test(text)) return undefined;
  const context = tagged(text, "command-name").replace(/^\/?/, "/");
  const args = tagged(text, "command-args").replace(PASTE_MARK, "").trim();
  // The host's own commands put their name first, and most take no arguments.
  const own = HOST_COMMAND.test(context) || text.startsWith("<command-name>") && !args ||
    context === "/goal" && CLEARS_GOAL.test(args);
  return { text: args, via: own ? "setting" : "command", context };
}

/** What the user typed in a text whose row does not say who wrote it. A bare slash command has an empty text. */
export function typedIn(block: string): Typed | undefined {
  const text = withoutEnvelopes(block);
  return !text || isHostText(text) ? undefined : wrapped(text) ?? { text, via: "prompt" };
}

/** What the user typed in each of a row's texts. Current hosts mark a typed row, and then its looks do not count. */
export function typedInRow(row: Row, texts: readonly string[]): (Typed | undefined)[] {
  if (isSynthetic(row)) return [];
  const typed = row.promptSource === "typed" || asRow(row.origin).kind === "human";
  if (!typed && row.promptSource !== "sdk") return texts.map(typedIn);
  // An editor adds its notes as blocks of their own, or through the SDK to the same text.
  const own = texts.map((text) => typed && texts.length === 1 ? text.trim() : withoutEnvelopes(text));
  return (own.some(Boolean) ? own : texts).map((text) =>
    text.trim() ? wrapped(text) ?? { text: text.trim(), via: "prompt" } : undefined
  );
}

/** What the user typed mid-turn, if an attachment holds that. */
export function queuedIn(attachment: Row): string | undefined {
  if (attachment.type !== "queued_command" || (attachment.commandMode ?? "prompt") !== "prompt") {
    return undefined;
  }
  const promptSource = attachment.commandMode === "prompt" ? "sdk" : undefined;
  const text = contentText(attachment.prompt);
  const [typed] = typedInRow({ promptSource, ...attachment }, [text]);
  // Other sessions' messages take the same queue, and older hosts do not name their origin.
  return !attachment.origin && /^<(?:teammate|cross-session|agent)-message|^<channel /.test(text)
    ? undefined
    : typed?.text;
}

/**
 * For a result that is the user's refusal: the reason that they gave, or "". Current hosts mark one. On
 * older ones only its wording shows it, which does not count where the row shows that the tool ran.
 */
export function denialIn(row: Row, { result, tool }: { result: Row; tool: string }): string | undefined {
  if (result.is_error !== true) return undefined;
  const text = contentText(result.content);
  const { decision, source } = asRow(row.permissionDecision);
  const marked = row.holdsPersonsWords === true || source === "user_reject" ||
    row.toolDenialKind === "user-rejected" || row.toolUseResult === "User rejected tool use";
  const mayBeOutput = decision !== undefined || typeof row.toolUseResult === "object" ||
    /mcp/i.test(tool) && !UNMARKED_REFUSALS.test(asText(row.version));
  if (!REFUSAL.test(text)) {
    return marked ? row.holdsPersonsWords === true ? withoutEnvelopes(text) : "" : undefined;
  }
  if (!marked && mayBeOutput) return undefined;
  const at = text.indexOf(REASON);
  return at === -1
    ? ""
    : withoutEnvelopes(text.slice(at + REASON.length)).replace(/\n\nNote: The user's next.*$/, "");
}

/** The user's answers in the result of an AskUserQuestion, each with its question. */
export function answersIn({ answers, annotations, questions }: Row): Typed[] {
  const optionsOf = (text: string): Row[] =>
    asList(asList(questions).map(asRow).find(({ question }) => question === text)?.options).map(asRow);
  // A label says little without the description that the user read under it.
  const meaningOf = (question: string, answer: unknown): string =>
    asText(optionsOf(question).find(({ label }) => label === answer)?.description).replace(
      /^./,
      " The option: $&",
    );
  return Object.entries(asRow(answers)).map(([question, answer]) => ({
    text: [answer, asRow(asRow(annotations)[question]).notes].flat().map(asText).filter(Boolean).join("\n"),
    via: "answer",
    context: question + meaningOf(question, answer),
  }));
}
