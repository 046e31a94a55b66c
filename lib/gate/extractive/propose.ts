import type { Candidate, GateRequest, ItemRange } from "../../model/gate.ts";
import type { Said } from "../../model/entry.ts";
import type { Handoff } from "../../model/handoff.ts";
import type { Item } from "../../model/item.ts";
import { isBrief } from "../../model/markup.ts";
import { BYTES_PER_TOKEN, sum } from "../../text/measure.ts";
import { DIGEST_HEADER, formatLine, type Line } from "../digest_lines.ts";
import { summaryItem, toolPairs } from "../items.ts";
import { shorten } from "./shorten.ts";
import { narrate } from "./narrate.ts";

/** What the built-in provider knows besides the request: the entry behind each item, and the session's record. */
export interface Sources {
  entries: readonly Said[];
  handoff: Handoff;
}

const SHARE = 0.195;
const SMALLEST_TARGET = 3000;
const TAIL_SHARE = 0.4;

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

function digestText(lines: readonly Line[]): string {
  return [DIGEST_HEADER, ...lines.filter(({ text }) => text).map(formatLine)].join("\n");
}

/**
 * The built-in provider. It keeps the latest exchanges whole and tells the rest as a digest, aiming at a
 * fifth of the history. Only the user's own words may take it past that, up to the budget.
 */
export function proposeExtractive(
  { items, may, output_budget, control_state: state }: GateRequest,
  { entries }: Sources,
): Candidate {
  const fifth = Math.min(output_budget, Math.max(SMALLEST_TARGET, tokensIn(items) * SHARE));
  const end = tailStart(items, fifth * TAIL_SHARE);
  const stretches = may.includes("replace") ? stretchesBefore(items, end) : [];
  if (stretches.length === 0) {
    return { hookSpecificOutput: { hookEventName: "PreCompact", decision: "accept" } };
  }

  const entryOf = new Map(items.map((item, index) => [item, entries[index]]));
  const told = stretches.map((stretch) =>
    narrate(stretch, { state, entryOf, unseen: stretch.at(-1) === items.at(-1) })
  );
  const kept = tokensIn(items) - tokensIn(stretches.flat());
  const words = sum(told.flat(), ({ label, text }) => label === "User" ? text.length + 20 : 0) /
    BYTES_PER_TOKEN;
  const target = Math.min(output_budget, Math.max(fifth, kept + words * 1.25));
  const fit = shorten(told.flat());

  let summaries: string[];
  for (let room = Math.max(0, target - kept) * BYTES_PER_TOKEN;;) {
    const lines = fit(Math.floor(room));
    summaries = told.map(({ length }) => digestText(lines.splice(0, length)));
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
