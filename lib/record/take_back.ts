import type { Handoff } from "../model/handoff.ts";
import { emptyHandoff } from "./empty_handoff.ts";
import { nextTurn } from "./turn.ts";

/** Drops all that was open, when it may have been closed in rows that cannot be read. */
export function forgetOpenWork(handoff: Handoff): void {
  const { goal, todos, agents, background, checks, waiting, plan, tokens } = emptyHandoff(handoff);
  Object.assign(handoff, { goal, todos, agents, background, checks, waiting, plan, tokens });
  handoff.turn = nextTurn(handoff, "ended");
}

/**
 * Takes a span of rows out of a handoff that cannot be folded again without them. The story and the pins
 * come out exact. Of the rest, what the span may have changed is left out. It needs the whole story.
 */
export function takeBack(handoff: Handoff, { start, end }: { start: number; end: number }): void {
  const isInside = ({ at }: { at: number }): boolean => at >= start && at < end;
  const requests = handoff.story.filter((line) => line.who === "user");
  const marks = [...requests, ...handoff.compactions].sort((a, b) => a.at - b.at);
  const from = marks.find(isInside)?.step;
  if (from === undefined && !handoff.story.some(isInside)) return;
  const to = marks.find(({ at }) => at >= end)?.step ?? Infinity;

  for (const { pinned = [], unpinned = [] } of requests.filter(isInside).reverse()) {
    handoff.pins = [...handoff.pins, ...unpinned.map((text) => ({ text }))].filter(({ text }) =>
      !pinned.includes(text)
    );
  }
  const lastsOn = ({ step }: { step: number }): boolean => step <= (from ?? Infinity) || step > to;
  handoff.request_count -= requests.filter(isInside).length;
  handoff.story = handoff.story.filter((line) => !isInside(line));
  handoff.compactions = handoff.compactions.filter((compaction) => !isInside(compaction));
  handoff.files = handoff.files.filter(lastsOn);
  handoff.notes = emptyHandoff(handoff).notes;
  const { turn } = handoff;
  forgetOpenWork(handoff);
  if (to < Infinity) {
    handoff.turn = { ...turn, first: Math.max(0, turn.first - requests.filter(isInside).length) };
  }
}
