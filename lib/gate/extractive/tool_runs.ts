import type { Item } from "../../model/item.ts";
import { asList, asText, parseRow } from "../../model/json.ts";
import { clipEnd } from "../../text/clip.ts";
import { oneLine } from "../../text/plain.ts";

const SUBJECT_KEYS = [
  "file_path",
  "notebook_path",
  "command",
  "cmd",
  "pattern",
  "description",
  "subject",
  "url",
  "query",
  "task_name",
];
const PATCHED_FILE = /\*\*\* (?:Add|Update|Delete) File: ([^\n\\]+)/g;
const SCRIPTED_COMMAND = /\bcmd"?: ?"((?:[^"\\]|\\.){1,500})/;
const CHANGES = /edit|write$|patch/i;

/** What a call acts on: its files, its command or its query. */
export function subjectsOf({ text = "" }: Item): string[] {
  const input = text.startsWith("{") ? parseRow(text) : undefined;
  const subject = input && SUBJECT_KEYS.map((key) => input[key]).find(Boolean);
  if (subject) return [asText(subject) || asText(asList(subject).at(-1))];
  const patched = [...text.matchAll(PATCHED_FILE)].map(([, path = ""]) => path);
  return patched.length > 0 ? patched : SCRIPTED_COMMAND.exec(text)?.slice(1) ?? [];
}

/** A run of calls on one line: those that changed files first, and a failed one marked. */
export function describeRun(calls: readonly { call: Item; failed: boolean }[], root: string | null): string {
  const tools = new Map<string, Set<string>>();
  for (const { call, failed } of calls) {
    const tool = call.text?.includes("*** Begin Patch") ? "apply_patch" : call.tool ?? "tool";
    const subjects = tools.get(tool) ?? new Set();
    tools.set(tool, subjects);
    for (const subject of subjectsOf(call)) {
      const short = oneLine(root ? subject.slice(0, 500).replaceAll(`${root}/`, "") : subject.slice(0, 500));
      subjects.add(clipEnd(short, 120) + (failed ? " (failed)" : ""));
    }
  }
  return [...tools].sort(([a], [b]) => +CHANGES.test(b) - +CHANGES.test(a))
    .map(([tool, subjects]) => `${tool} ${[...subjects].join(", ")}`.trim()).join("; ");
}
