import type { Handoff } from "../model/handoff.ts";
import { clipEnd } from "../text/clip.ts";
import { asksOf, gistOf, latestAsk, standsAlone } from "./asks.ts";
import { currentLines, planIsLive } from "./view.ts";

const LOOK_BACK = 12;

/** The open turn's work, if a channel, a schedule or another session set it. */
export function assignmentOf(handoff: Handoff): string | undefined {
  const current = currentLines(handoff);
  const sent = current.some(({ who }) => who === "user")
    ? undefined
    : current.findLast(({ who }) => who === "other");
  return sent?.who === "other" ? `${clipEnd(sent.text, 240)} (from ${sent.by})` : undefined;
}

/** What the work is for, in words that stand alone: the open work, or else what the session has been about. */
export function goalOf(handoff: Handoff): string {
  const { first, recent } = asksOf(handoff);
  const latest = latestAsk(recent);
  const open = latest && currentLines(handoff).some(({ who }) => who === "user");
  const plan = handoff.plan && (planIsLive(handoff) || !first)
    ? `carry out the plan "${handoff.plan.title}"`
    : "";
  const set = handoff.goal ? clipEnd(handoff.goal, 400) : assignmentOf(handoff) ?? plan;
  const anchor = set ? undefined : recent.slice(-LOOK_BACK).findLast(standsAlone) ?? first;
  const isNew = open && latest !== anchor && latest.text !== handoff.goal;
  return [
    set || anchor && gistOf(anchor) || "not stated yet",
    isNew && `Now: ${gistOf(latest, 160)}`,
    anchor && first && first !== anchor && `The session began with: ${gistOf(first, 160)}`,
  ].filter(Boolean).join(" — ");
}
