import type { Handoff, PrintedHandoff, Request } from "../model/handoff.ts";

/** The requests in a handoff's story. */
export function requestsOf({ story }: Pick<Handoff, "story">): Request[] {
  return story.filter((line) => line.who === "user");
}

/** A handoff as it is printed: with its requests, and without positions, which say nothing about the session. */
export function printed(handoff: Handoff): PrintedHandoff {
  const { story: _story, request_count: _count, compactions, ...state } = handoff;
  return {
    ...state,
    requests: requestsOf(handoff).map(({ text, id, via, context }) => ({ text, id, via, context })),
    compactions: compactions.map(({ id: _id, from: _from, at: _at, step: _step, ...compaction }) =>
      compaction
    ),
  };
}
