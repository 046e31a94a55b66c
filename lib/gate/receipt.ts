import type { GateRequest, Receipt } from "../model/gate.ts";
import { clipEnd } from "../text/clip.ts";
import { digestOf, sizeOf } from "./items.ts";
import type { Verdict } from "./validate.ts";

const MOST_RANGES = 50;

/** What a receipt records besides the request. */
export interface Proceedings {
  verdict: Verdict;
  outcome: Receipt["outcome"];
  provider: string | null;
  /** How many compactions the session had before. */
  ordinal: number;
  started: number;
  ended: number;
}

/** What follows from a verdict under a policy. */
export function outcomeOf(
  { reason, replacement }: Verdict,
  onFailure: "fallback" | "fail-closed",
): Receipt["outcome"] {
  if (reason === "ok") return replacement ? "replaced" : "host";
  // That is no failure of the provider's: only the host's own compaction keeps such work.
  if (reason === "drops_running_work") return "host";
  return onFailure === "fallback" ? "fallback" : "unchanged";
}

/** A compaction's receipt. Only validated ranges enter it: an unknown id is a provider's free text. */
export function buildReceipt(request: GateRequest, proceedings: Proceedings): Receipt {
  const { verdict: { decision, reason, replacement }, outcome, provider, ordinal, started, ended } =
    proceedings;
  const state = request.control_state;
  const before = { items: request.item_count, tokens: request.token_count, digest: request.history_digest };
  return {
    version: 1,
    id: digestOf([request.session_id, ordinal, before.digest, outcome]).slice("sha256:".length, 23),
    time: new Date(started).toISOString(),
    host: request.host,
    session_id: clipEnd(request.session_id, 200),
    path: request.path,
    trigger: request.trigger,
    provider: provider && clipEnd(provider, 80),
    decision,
    reason,
    outcome,
    before,
    after: replacement ? sizeOf(replacement.items) : outcome === "unchanged" ? before : null,
    input_item_range: replacement?.input ?? null,
    dropped_or_merged_item_ranges: replacement?.ranges.slice(0, MOST_RANGES) ?? [],
    range_count: replacement?.ranges.length ?? 0,
    control_state: {
      tasks: state.carried_forward_tasks.length,
      verifications: state.failed_or_pending_verifications.length,
      approvals: state.pending_approvals_or_ask_user_states.length,
      digest: digestOf(state),
    },
    duration_ms: ended - started,
    result_id: null,
  };
}
