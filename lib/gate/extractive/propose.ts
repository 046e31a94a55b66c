import { byFolder, changedFiles, shortPath } from "../../brief/view.ts";
import type { Candidate, GateRequest, ItemRange } from "../../model/gate.ts";
import type { Item } from "../../model/item.ts";
import { isBrief } from "../../model/markup.ts";
import { format, joinEffects, prepareStory } from "../../story/fit_story.ts";
import { clipMiddle } from "../../text/clip.ts";
import { BYTES_PER_TOKEN, sum } from "../../text/measure.ts";
import { DIGEST_HEADER } from "../digest_lines.ts";
import { summaryItem, toolPairs } from "../items.ts";
import { type Sources, tellHistory } from "./tell_history.ts";

const SHARE = 0.195;
const SMALLEST_TARGET = 3000;
const TAIL_SHARE = 0.4;
const CLOSING_SHARE = 0.2;
const SHORTEST_OUTPUT = 100;

const tokensIn = (items: readonly Item[]): number => sum(items, ({ tokens }) => tokens);

/** The index from which the history stays whole: at a request if it can be, never inside a tool pair. */
function tailStart(items: readonly Item[], room: number): number {
  const inPair = items.map(() => false);
  for (const { call, result = call } of toolPairs(items)) {
    inPair.fill(true, Math.min(call, result) + 1, Math.max(call, result) + 1);
  }
  const starts: number[] = [];
  let requests = 0;
  for (let index = items.length - 1, tokens = 0; index > 0 && requests < 2; index--) {
    const { kind, text = "", tokens: size } = items[index]!;
    if ((tokens += size) > room || kind === "summary" || kind === "opaque" || isBrief(text)) break;
    const opens = kind === "user" || kind === "assistant" ||
      kind === "tool_call" && items[index - 1]?.kind !== "assistant";
    if (opens && !inPair[index]) starts.push(index);
    if (kind === "user") requests++;
  }
  const said = items.findIndex(({ kind }) => kind !== "context" && kind !== "opaque");
  const useful = starts.filter((index) => index > said);
  return useful.findLast((index) => items[index]?.kind === "user") ?? useful.at(-1) ?? items.length;
}

/** The stretches before an index that may be replaced: all but encrypted summaries and calls with no result. */
function stretchesBefore(items: readonly Item[], end: number): Item[][] {
  const stays = items.map(({ kind }, index) => kind === "opaque" || index >= end);
  for (const { call, result } of toolPairs(items)) if (result === undefined) stays[call] = true;
  const stretches: Item[][] = [];
  for (const [index, item] of items.entries()) {
    if (stays[index]) continue;
    if (index === 0 || stays[index - 1]) stretches.push([]);
    stretches.at(-1)?.push(item);
  }
  return stretches;
}

function rangeOf(items: readonly Item[]): ItemRange {
  return { startItemId: items[0]?.id ?? "", endItemId: items.at(-1)?.id ?? "" };
}

/** Output that the agent has not acted on, and that of checks which still fail. */
function openOutputs(
  stretch: readonly Item[],
  { items, entries, handoff }: Sources & { items: readonly Item[] },
): { label: string; item: Item }[] {
  const lastAct = items.findLastIndex(({ kind }) => kind === "assistant" || kind === "tool_call");
  const failing = handoff.checks.filter(({ status, step }) =>
    status === "failed" && step >= handoff.changed_step
  ).map(({ core }) =>
    entries.filter((entry) => entry.kind === "tool_call").findLast(({ subjects }) =>
      subjects[0]?.includes(core)
    )?.call_id
  );
  const unseen = new Set(items.slice(lastAct + 1));
  return stretch.filter(({ kind }) => kind === "tool_result").flatMap((item) =>
    failing.includes(item.call_id)
      ? [{ label: "Error", item }]
      : unseen.has(item)
      ? [{ label: "Result", item }]
      : []
  );
}

/** What follows the story in a digest, within a room. */
function closingLines(
  outputs: ReturnType<typeof openOutputs>,
  { handoff, room }: Pick<Sources, "handoff"> & { room: number },
): string[] {
  const share = Math.floor(room / (outputs.length + 1));
  const paths = changedFiles(handoff).map(({ path }) => shortPath(path, handoff.cwd)).join(", ");
  const files = paths.length <= share ? paths : byFolder(changedFiles(handoff), handoff.cwd).join("; ");
  return share < SHORTEST_OUTPUT ? [] : [
    ...files ? [format({ label: "Files changed" }, clipMiddle(files, share))] : [],
    ...outputs.map(({ label, item: { id, text = "" } }) =>
      format({ label }, clipMiddle(text, share) + (text.length > share ? ` [whole: ${id}]` : ""))
    ),
  ];
}

/**
 * The built-in provider. It keeps the latest exchanges whole and tells the rest as a digest, aiming at a
 * fifth of the history. Only the user's own words may take it past that, up to the budget.
 */
export function proposeExtractive(
  { items, may, output_budget, control_state: state }: GateRequest,
  sources: Sources,
): Candidate {
  const fifth = Math.min(output_budget, Math.max(SMALLEST_TARGET, tokensIn(items) * SHARE));
  const end = tailStart(items, fifth * TAIL_SHARE);
  const stretches = may.includes("replace") ? stretchesBefore(items, end) : [];
  if (stretches.length === 0) {
    return { hookSpecificOutput: { hookEventName: "PreCompact", decision: "accept" } };
  }

  const lines = tellHistory(items, { ...sources, end });
  const starts = stretches.map(([first]) => items.indexOf(first!));
  const stretchOf = (item: number): number => Math.max(0, starts.findLastIndex((start) => start <= item));
  const outputs = openOutputs(stretches.flat(), { ...sources, items });
  const kept = tokensIn(items) - tokensIn(stretches.flat());
  const words = sum(lines, ({ role, text }) => role === "spoken" ? text.length + 20 : 0) / BYTES_PER_TOKEN;
  const target = Math.min(output_budget, Math.max(fifth, kept + words * 1.25));
  const fit = prepareStory(lines, { directory: sources.handoff.cwd });

  let summaries: string[];
  for (let room = Math.max(0, target - kept) * BYTES_PER_TOKEN;;) {
    const closing = closingLines(outputs, {
      ...sources,
      room: Math.min(room * CLOSING_SHARE, Math.max(room / 20, room - words * BYTES_PER_TOKEN)),
    });
    const fitted = fit({ most: Math.floor(room) - sum(closing, ({ length }) => length) }).lines;
    summaries = stretches.map((_, at) => {
      const own = joinEffects(fitted.filter((_, index) => stretchOf(lines[index]!.item) === at));
      return [DIGEST_HEADER, ...own, ...at === stretches.length - 1 ? closing : []].join("\n");
    });
    const tokens = tokensIn(summaries.map(summaryItem));
    if (kept + tokens <= target || room < 1) break;
    room *= Math.max(0, target - kept) / tokens * 0.98;
  }

  const ranges = stretches.map(rangeOf);
  return {
    hookSpecificOutput: {
      hookEventName: "PreCompact",
      decision: "replace",
      operations: ranges.map((range, at) => ({
        type: "replace_range",
        ...range,
        summary: summaries[at] ?? "",
      })),
      runtime_receipt: {
        input_item_range: rangeOf(items),
        output_budget,
        dropped_or_merged_item_ranges: ranges,
        ...state,
      },
    },
  };
}
