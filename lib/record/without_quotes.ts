import type { Handoff } from "../model/handoff.ts";

/** A handoff less the user's words, and less the agent's own texts, which often repeat them. */
export function withoutQuotes(handoff: Handoff): Handoff {
  return {
    ...handoff,
    story: [],
    request_count: 0,
    pins: [],
    goal: null,
    agent_effects: [],
    background: handoff.background.map((work) => work.type ? { ...work, command: "" } : work),
    // A refused plan is named by its title, and so is not among `denied`.
    waiting: handoff.waiting.filter(({ kind, text }) => kind === "plan" || handoff.denied.includes(text))
      .map(({ kind, text }) => ({ kind, text: kind === "plan" ? "" : text })),
    plan: handoff.plan && { ...handoff.plan, title: "", text: "" },
    notes: { decided: "", constraints: "", blockers: "" },
    turn: { ...handoff.turn, first: 0, reply: "" },
  };
}
