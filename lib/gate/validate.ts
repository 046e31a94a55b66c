import * as v from "valibot";
import {
  CandidateShapeSchema,
  type ControlState,
  type GateRequest,
  type ItemRange,
  type Reason,
  type Receipt,
  type RuntimeReceipt,
  RuntimeReceiptSchema,
} from "../model/gate.ts";
import type { Item } from "../model/item.ts";
import { parseRow } from "../model/json.ts";
import { describeIssue } from "../text/describe_issue.ts";
import { sum } from "../text/measure.ts";
import { plain } from "../text/plain.ts";
import { summaryItem, toolPairs } from "./items.ts";

/** A valid candidate's new history. */
export interface Replacement {
  /** The request's own item objects where they are kept, and summaries between them. */
  items: Item[];
  input: ItemRange;
  ranges: ItemRange[];
}

/** What the gate makes of a provider's output. */
export interface Verdict {
  decision: Receipt["decision"];
  reason: Reason;
  /** For a person. It may quote the provider, so it never enters a receipt. */
  detail?: string;
  replacement?: Replacement;
}

type Refusal = [reason: Reason, detail: string];
type Operation = ItemRange & { summary: string };

/** A range, by the indexes of its ends. */
interface Span {
  start: number;
  end: number;
}

/** Judges a provider's output. The first rule that fails gives the reason; no output means `accept`. */
export function validate(output: string, request: GateRequest): Verdict {
  if (!output.trim()) return { decision: "accept", reason: "ok" };
  const raw = parseRow(output);
  const parsed = v.safeParse(CandidateShapeSchema, raw, { abortEarly: true });
  if (!parsed.success) {
    const detail = raw ? describeIssue(parsed.issues[0]) : "it is not one JSON object";
    return { decision: null, reason: "malformed_output", detail };
  }
  const { decision, reason, operations, model_visible_summary: summary, runtime_receipt } =
    parsed.output.hookSpecificOutput;
  const refuse = ([reason, detail]: Refusal): Verdict => ({ decision, reason, detail });
  if (decision === "accept") return { decision, reason: "ok" };
  if (decision === "reject") return refuse(["rejected", reason ?? "it gave no reason"]);
  if ((summary === undefined) === !operations?.length) {
    return refuse(["malformed_output", 'it needs either "operations" or "model_visible_summary"']);
  }
  if (!request.may.includes("replace")) {
    return refuse(["replace_not_allowed", "this compaction is the host's to make"]);
  }
  const receipt = v.safeParse(RuntimeReceiptSchema, runtime_receipt ?? {}, { abortEarly: true });
  if (!receipt.success) return refuse(["missing_receipt_field", describeIssue(receipt.issues[0])]);

  const asked = operations?.length
    ? operations
    : [{ ...receipt.output.input_item_range, summary: summary ?? "" }];
  const result = replace(request, {
    operations: asked,
    receipt: receipt.output,
    encrypted: hasEncryptedContent(raw),
  });
  return Array.isArray(result) ? refuse(result) : { decision, reason: "ok", replacement: result };
}

function hasEncryptedContent(candidate: unknown): boolean {
  const values = [candidate];
  for (const value of values) {
    if (typeof value !== "object" || value === null) continue;
    if ("encrypted_content" in value) return true;
    for (const inner of Object.values(value)) values.push(inner);
  }
  return false;
}

function replace(
  request: GateRequest,
  { operations, receipt, encrypted }: {
    operations: Operation[];
    receipt: RuntimeReceipt;
    encrypted: boolean;
  },
): Replacement | Refusal {
  const { items } = request;
  const indexes = new Map(items.map(({ id }, index) => [id, index]));
  const spanOf = ({ startItemId, endItemId }: ItemRange): Span => ({
    start: indexes.get(startItemId) ?? -1,
    end: indexes.get(endItemId) ?? -1,
  });
  const named = [...operations, receipt.input_item_range, ...receipt.dropped_or_merged_item_ranges];
  const unknown = named.flatMap((range) => [range.startItemId, range.endItemId]).find((id) =>
    !indexes.has(id)
  );
  if (unknown !== undefined) return ["unknown_item", `there is no item "${unknown}"`];
  const reversed = named.find((range) => spanOf(range).start > spanOf(range).end);
  if (reversed) return ["reversed_range", `${reversed.startItemId} comes after ${reversed.endItemId}`];

  const inOrder = (a: Span, b: Span): number => a.start - b.start;
  const spans = operations.map((operation) => ({ ...spanOf(operation), ...operation })).sort(inOrder);
  const overlap = spans.find((span, at) => at > 0 && span.start <= spans[at - 1]!.end);
  if (overlap) return ["overlapping_ranges", `${overlap.startItemId} is in two ranges`];

  const replaced = items.map(() => false);
  for (const { start, end } of spans) replaced.fill(true, start, end + 1);
  const split = toolPairs(items).find(({ call, result }) => {
    if (result === undefined) return replaced[call];
    // A summary between a call and its result parts them too.
    const between = replaced.slice(Math.min(call, result), Math.max(call, result) + 1);
    return replaced[call] !== replaced[result] || !replaced[call] && between.includes(true);
  });
  if (split) {
    return ["splits_tool_pair", `${items[split.call]?.id} is parted from its result, or still awaits it`];
  }
  if (encrypted) return ["touches_opaque_item", 'it carries "encrypted_content"'];
  const opaque = items.find(({ kind }, index) => kind === "opaque" && replaced[index]);
  if (opaque) return ["touches_opaque_item", `${opaque.id} is encrypted and must stay`];
  const empty = spans.find(({ summary }) => !plain(summary).trim());
  if (empty) return ["empty_summary", `the range from ${empty.startItemId} has no summary`];

  const summaries = new Map(spans.map(({ start, summary }) => [start, summaryItem(summary)]));
  const history = items.flatMap((item, index) => summaries.get(index) ?? (replaced[index] ? [] : item));
  const tokens = sum(history, (item) => item.tokens);
  if (tokens > request.output_budget) {
    return ["over_budget", `${tokens} tokens, of at most ${request.output_budget}`];
  }

  const input = spanOf(receipt.input_item_range);
  const declared = receipt.dropped_or_merged_item_ranges.map(spanOf).sort(inOrder);
  const differs = declared.length !== spans.length ||
    spans.some(({ start, end }, at) => start !== declared[at]?.start || end !== declared[at]?.end);
  if (differs) {
    return ["receipt_mismatch", '"dropped_or_merged_item_ranges" are not the ranges that it replaces'];
  }
  if (spans.some(({ start, end }) => start < input.start || end > input.end)) {
    return ["receipt_mismatch", 'it replaces items outside "input_item_range"'];
  }
  const dropped = droppedState(request.control_state, receipt);
  if (dropped) return ["drops_control_state", `"${dropped}" lacks something that the request has`];

  const ranges = spans.map(({ startItemId, endItemId }) => ({ startItemId, endItemId }));
  return { items: history, input: receipt.input_item_range, ranges };
}

function droppedState(known: ControlState, declared: ControlState): string | undefined {
  const keys = Object.keys(known) as (keyof ControlState)[];
  return keys.filter((key) => key !== "execution_surface").find((key) => {
    const carried = [declared[key]].flat();
    return [known[key] ?? []].flat().some((value) => !carried.includes(value));
  });
}
