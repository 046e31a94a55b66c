import type { Handoff } from "../model/handoff.ts";

/** A turn that starts at the handoff's next request. */
export function nextTurn(
  { request_count, steps }: Pick<Handoff, "request_count" | "steps">,
  state: Handoff["turn"]["state"],
): Handoff["turn"] {
  return { state, first: request_count, step: steps, reply: "", acted: false, aside: false };
}

/** Whether a turn's requests are still unanswered. */
export function isOpen({ state }: Handoff["turn"]): boolean {
  return state === "working" || state === "cut_short";
}
