import * as v from "valibot";
import { ItemSchema } from "./item.ts";

const text = v.string();
const count = v.number();
const PathSchema = v.picklist(["local", "remote_v1", "remote_v2"]);
const TriggerSchema = v.picklist(["auto", "manual"]);
const DecisionSchema = v.picklist(["accept", "reject", "replace"]);
const RangeSchema = v.object({ startItemId: text, endItemId: text });
const SizeSchema = v.object({ items: count, tokens: count, digest: text });

const ControlStateSchema = v.object({
  carried_forward_tasks: v.array(text),
  failed_or_pending_verifications: v.array(text),
  pending_approvals_or_ask_user_states: v.array(text),
  stop_or_blocked_reason: v.nullable(text),
  active_branch: v.nullable(text),
  active_worktree: v.nullable(text),
  execution_surface: v.nullable(text),
});

/** What a provider gets on standard input. */
export const GateRequestSchema = v.object({
  hook_event_name: v.literal("PreCompact"),
  version: v.literal(1),
  host: text,
  session_id: text,
  trigger: TriggerSchema,
  instructions: text,
  path: PathSchema,
  may: v.array(DecisionSchema),
  history_digest: text,
  item_count: count,
  token_count: count,
  output_budget: count,
  /** Empty before a remote compaction, when `control_state` holds digests in place of its texts. */
  items: v.array(ItemSchema),
  control_state: ControlStateSchema,
});

/** The ten fields that a replacement must declare. */
export const RuntimeReceiptSchema = v.object({
  input_item_range: RangeSchema,
  output_budget: count,
  dropped_or_merged_item_ranges: v.array(RangeSchema),
  ...ControlStateSchema.entries,
});

function candidateWith<T extends v.GenericSchema<object>>(runtimeReceipt: T) {
  return v.object({
    hookSpecificOutput: v.object({
      hookEventName: v.literal("PreCompact"),
      decision: DecisionSchema,
      reason: v.optional(text),
      operations: v.optional(
        v.array(v.object({ type: v.literal("replace_range"), ...RangeSchema.entries, summary: text })),
      ),
      model_visible_summary: v.optional(text),
      runtime_receipt: v.optional(runtimeReceipt),
    }),
  });
}

/** What a provider prints. */
export const CandidateSchema = candidateWith(RuntimeReceiptSchema);

/** A candidate's shape alone: a field missing from its receipt has a reason of its own. */
export const CandidateShapeSchema = candidateWith(v.partial(RuntimeReceiptSchema));

/** What the core writes for each compaction. It holds no text of the history or of a provider. */
export const ReceiptSchema = v.object({
  version: v.literal(1),
  /** The same for a retry of the same history with the same outcome. */
  id: text,
  time: text,
  host: text,
  session_id: text,
  path: PathSchema,
  trigger: TriggerSchema,
  provider: v.nullable(text),
  decision: v.nullable(DecisionSchema),
  reason: v.picklist([
    "provider_failed",
    "timeout",
    "malformed_output",
    "rejected",
    "replace_not_allowed",
    "missing_receipt_field",
    "unknown_item",
    "reversed_range",
    "overlapping_ranges",
    "splits_tool_pair",
    "touches_opaque_item",
    "empty_summary",
    "over_budget",
    "receipt_mismatch",
    "drops_control_state",
    "stale_history",
    "host_cannot_apply",
    "drops_running_work",
    "ok",
  ]),
  outcome: v.picklist(["replaced", "host", "fallback", "unchanged"]),
  before: SizeSchema,
  /** Null until the host has compacted. */
  after: v.nullable(SizeSchema),
  input_item_range: v.nullable(RangeSchema),
  /** The first 50; `range_count` counts all. */
  dropped_or_merged_item_ranges: v.array(RangeSchema),
  range_count: count,
  control_state: v.object({ tasks: count, verifications: count, approvals: count, digest: text }),
  duration_ms: count,
  /** The host's boundary, window or thread. */
  result_id: v.nullable(text),
});

/** How a compaction is made. */
export type CompactionPath = v.InferOutput<typeof PathSchema>;
/** Items from one to another, both included. */
export type ItemRange = v.InferOutput<typeof RangeSchema>;
/** The size and digest of a history. */
export type HistorySize = v.InferOutput<typeof SizeSchema>;
/** What must outlive any compaction. */
export type ControlState = v.InferOutput<typeof ControlStateSchema>;
/** What a provider gets. */
export type GateRequest = v.InferOutput<typeof GateRequestSchema>;
/** What a provider prints. */
export type Candidate = v.InferOutput<typeof CandidateSchema>;
/** What a provider declares about its replacement. */
export type RuntimeReceipt = v.InferOutput<typeof RuntimeReceiptSchema>;
/** What the core writes for each compaction. */
export type Receipt = v.InferOutput<typeof ReceiptSchema>;
/** Why a candidate was refused, or `ok`. */
export type Reason = Receipt["reason"];
