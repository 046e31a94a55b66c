import { clipEnd } from "../../text/clip.ts";
import { oneLine } from "../../text/plain.ts";

const CHANGES = /edit|write$|patch/i;

/** A run of calls on one line: those that changed files first, and a failed one marked. */
export function describeRun(
  calls: readonly { tool: string; subjects: string[]; failed: boolean }[],
  root: string | null,
): string {
  const tools = new Map<string, Set<string>>();
  for (const { tool, subjects: own, failed } of calls) {
    const subjects = tools.get(tool) ?? new Set();
    tools.set(tool, subjects);
    for (const subject of own) {
      const short = oneLine(root ? subject.slice(0, 500).replaceAll(`${root}/`, "") : subject.slice(0, 500));
      subjects.add(clipEnd(short, 120) + (failed ? " (failed)" : ""));
    }
  }
  return [...tools].sort(([a], [b]) => +CHANGES.test(b) - +CHANGES.test(a))
    .map(([tool, subjects]) => `${tool} ${[...subjects].join(", ")}`.trim()).join("; ");
}
