import type { Handoff, PrintedHandoff, Request } from "../model/handoff.ts";

/** The requests in a handoff's story. */
export function requestsOf({ story }: Pick<Handoff, "story">): Request[] {
  return story.filter((line) => line.who === "user");
}

/** A handoff as it is printed: with its requests, and without positions, which say nothing about the session. */
export function printed(handoff: Handoff): PrintedHandoff {
  const {
    story,
    request_count: _count,
    turn_at: _at,
    cleared_at: _cleared,
    stashed_step: _stashed,
    compactions,
    ...state
  } = handoff;
  return {
    ...state,
    requests: requestsOf(handoff).map(({ text, id, via, context }) => ({ text, id, via, context })),
    story: story.map((line) => ({
      who: line.who,
      by: line.who === "user" ? undefined : line.by,
      text: line.text,
      id: line.id,
    })),
    compactions: compactions.map(({ id: _id, from: _from, at: _at, step: _step, ...compaction }) =>
      compaction
    ),
  };
}
