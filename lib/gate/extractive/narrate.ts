import type { ControlState } from "../../model/gate.ts";
import type { Item } from "../../model/item.ts";
import type { Said } from "../../model/entry.ts";
import { withoutDraft } from "../../record/replies.ts";
import { scrub } from "../../text/redact.ts";
import { type Line, parseDigest } from "../digest_lines.ts";
import { summaryBody } from "../items.ts";
import { describeRun } from "./tool_runs.ts";

/** A longer message is no running commentary but a finding. */
const LONGEST_NOTE = 700;

/**
 * Tells some items as lines, in order and at full length. `unseen` says that they end in results
 * which the model has not acted on yet.
 */
export function narrate(
  items: readonly Item[],
  { state, entryOf, unseen }: {
    state: ControlState;
    entryOf: ReadonlyMap<Item, Said | undefined>;
    unseen: boolean;
  },
): Line[] {
  const lines: Line[] = [];
  const subjectsOf = (call: Item): string[] => {
    const entry = entryOf.get(call);
    return entry?.kind === "tool_call" ? entry.subjects.map(scrub) : [];
  };
  const calls = new Map(items.filter(({ kind }) => kind === "tool_call").map((item) => [item.call_id, item]));
  const failed = new Set(items.filter(({ is_error }) => is_error).map(({ call_id }) => call_id));
  const latestRun = new Map([...calls.values()].map((call) => [subjectsOf(call)[0], call]));
  const lastOutput = items.findLastIndex(({ kind }) => kind === "assistant" || kind === "tool_call");
  const stands = (text: string): boolean =>
    state.failed_or_pending_verifications.some((check) => text.startsWith(check));
  let run: Item[] = [];
  const endRun = (): void => {
    const described = run.map((call) => ({
      tool: call.tool ?? "tool",
      subjects: subjectsOf(call),
      failed: failed.has(call.call_id),
    }));
    if (run[0]) {
      lines.push({ label: "Tools", id: run[0].id, text: describeRun(described, state.active_worktree) });
    }
    run = [];
  };
  const add = (label: Line["label"], { id }: Item, text: string): void => {
    if (!text.trim()) return;
    endRun();
    lines.push({ label, id, text: label === "User" ? text.trim() : text.trim().replace(/\n\s*\n/g, "\n") });
  };

  for (const [index, item] of items.entries()) {
    const { kind, text = "" } = item;
    const call = kind === "tool_result" ? calls.get(item.call_id) : undefined;
    if (kind === "tool_call") {
      run.push(item);
    } else if (kind === "user") add("User", item, withoutDraft(text));
    else if (kind === "assistant") add(text.length > LONGEST_NOTE ? "Agent" : "Note", item, text);
    else if (kind === "summary") {
      const earlier = parseDigest(text)?.filter((line) => line.label !== "Error" || stands(line.text));
      add("Summary", item, earlier ? "" : summaryBody(text));
      lines.push(...earlier ?? []);
    } else if (item.user_text) add("User", item, item.user_text);
    else if (call && unseen && index > lastOutput) add("Result", item, text);
    else if (call && item.is_error) {
      const [subject = ""] = subjectsOf(call);
      if (latestRun.get(subject) === call && stands(subject.trim())) {
        add("Error", item, `${subject.trim()}\n${text}`);
      }
    } else {
      const entry = entryOf.get(item);
      add("Result", item, scrub(entry && "relay" in entry && entry.relay?.text || ""));
    }
  }
  endRun();

  // What the agent said last before the user spoke again is its conclusion to that turn.
  for (const [index, line] of lines.entries()) {
    if (line.label === "Note" && (lines[index + 1]?.label ?? "User") === "User") line.label = "Agent";
  }
  return lines;
}
