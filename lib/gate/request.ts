import type { ControlState, GateRequest } from "../model/gate.ts";
import type { Handoff } from "../model/handoff.ts";
import type { Item } from "../model/item.ts";
import { scrub } from "../text/redact.ts";
import { digestOf, sizeOf } from "./items.ts";

/** The compaction that a provider is asked about. */
export interface Occasion extends Pick<GateRequest, "trigger" | "instructions" | "path"> {
  mayReplace: boolean;
}

/** A compaction that the user runs by hand is a local one on either host. */
export const BY_HAND: Occasion = { trigger: "manual", instructions: "", path: "local", mayReplace: true };

const LARGEST_BUDGET = 30_000;
const MOST_DIGESTS = 20;

/** What must outlive a compaction, as the core knows it. */
function controlStateOf(handoff: Handoff): ControlState {
  const refused = handoff.waiting.findLast(({ kind }) => kind === "denied");
  const stopped = handoff.turn.state === "interrupted" ? "the user interrupted the turn" : null;
  return {
    carried_forward_tasks: [
      ...handoff.todos.map(({ text }) => text),
      ...handoff.agents.map(({ id, call_id, description }) => `agent ${id ?? call_id}: ${description}`),
      ...handoff.background.map(({ id, type = "background command", command }) =>
        `${type} ${id}: ${command}`
      ),
    ],
    failed_or_pending_verifications: handoff.checks.filter(({ status }) => status !== "passed").map((
      { command },
    ) => command),
    pending_approvals_or_ask_user_states: handoff.waiting.filter(({ kind }) => kind !== "denied").map((
      { text },
    ) => text),
    stop_or_blocked_reason: refused ? `the user refused ${refused.text}` : stopped,
    active_branch: handoff.branch,
    active_worktree: handoff.worktree ?? handoff.work_directory ?? handoff.cwd,
    execution_surface: handoff.host,
  };
}

function digestsOf(state: ControlState): ControlState {
  const list = (texts: string[]): string[] => texts.slice(0, MOST_DIGESTS).map(digestOf);
  return {
    carried_forward_tasks: list(state.carried_forward_tasks),
    failed_or_pending_verifications: list(state.failed_or_pending_verifications),
    pending_approvals_or_ask_user_states: list(state.pending_approvals_or_ask_user_states),
    stop_or_blocked_reason: state.stop_or_blocked_reason && digestOf(state.stop_or_blocked_reason),
    active_branch: state.active_branch && digestOf(state.active_branch),
    active_worktree: state.active_worktree && digestOf(state.active_worktree),
    execution_surface: state.execution_surface,
  };
}

/** The request for a provider. Before a remote compaction it holds counts and digests alone. */
export function buildRequest(
  { handoff, items, point }: { handoff: Handoff; items: Item[]; point: number },
  { mayReplace, trigger, instructions, path }: Occasion,
): GateRequest {
  const size = sizeOf(items);
  const state = controlStateOf(handoff);
  const local = path === "local";
  return {
    hook_event_name: "PreCompact",
    version: 1,
    host: handoff.host,
    session_id: handoff.session_id,
    trigger,
    instructions: local ? scrub(instructions) : "",
    path,
    may: mayReplace && local ? ["accept", "reject", "replace"] : ["accept", "reject"],
    history_digest: size.digest,
    item_count: size.items,
    token_count: size.tokens,
    // A history near the compaction point would be compacted again at once.
    output_budget: Math.min(LARGEST_BUDGET, Math.floor(point * 0.4)),
    items: local ? items : [],
    control_state: local ? state : digestsOf(state),
  };
}
