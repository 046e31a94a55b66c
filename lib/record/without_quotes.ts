import type { Handoff } from "../model/handoff.ts";

/** A handoff less the user's words, and less the agent's own texts, which often repeat them. */
export function withoutQuotes(handoff: Handoff): Handoff {
  return {
    ...handoff,
    requests: [],
    pins: [],
    waiting: handoff.waiting.filter(({ kind }) => kind !== "question"),
    plan: handoff.plan && { ...handoff.plan, text: "" },
    notes: { decided: "", constraints: "", blockers: "" },
    turn: { ...handoff.turn, first: 0, reply: "" },
  };
}
