import type { Said } from "../model/entry.ts";
import { asText, jsonText, parseRow } from "../model/json.ts";

/** `[git.go:296](https://example.com/git.go#L296)`, and not `handlers[name](a / b)` */
const LINK = /(?<![\w\])])\[([^[\]\n]{1,200})\]\(<?(?=[^\s()]{0,200}\/)[^\s()]{1,1000}\)/g;
/** `**Fix:**`, and neither `f(**a, **b)` nor the stars of a glob */
const BOLD = /(?<![\w*/])\*\*(?![\s*/])([^*\n]{1,300})(?<![\s/])\*\*(?![\w*/])/g;
/** A heading's `## `, a line that opens or closes a fence, and a table's `|---|:--|` */
const LINE_MARKS = /^(?:#{1,6} | {0,8}```\w{0,20}$|[|:-][ |:-]{2,400}$)/gm;

/** Prose without the Markdown that only takes room on a line. */
export function withoutMarkup(text: string): string {
  return text.replace(LINE_MARKS, "").replace(LINK, "$1").replace(BOLD, "$1");
}

/** The user's words with what shows how they were given: the slash command that took them, or the shell. */
export function asTyped({ text, via, context }: Extract<Said, { kind: "user" }>): string {
  if (via === "shell") return `User ran: ${text}`;
  return context?.startsWith("/") && via !== "answer" && !text.startsWith(context)
    ? `${context} ${text}`
    : text;
}

/** A call's input as `key: value`, without JSON's quotes and escapes. */
export function inputOf(text: string): string {
  const input = parseRow(text);
  return input
    ? Object.entries(input).map(([key, value]) => `${key}: ${asText(value) || jsonText(value)}`).join("\n")
    : text.replace(/\\([nt"\\])/g, (_, sign) => /[nt]/.test(sign) ? " " : sign);
}
