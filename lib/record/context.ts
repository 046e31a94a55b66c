import type { Handoff, PlacedCompaction } from "../model/handoff.ts";
import type { StoryWriter } from "./story_writer.ts";

const NOTE = "the work went on in a new, empty context";

/** The compaction that the present context comes from, if it has had one. */
export function latestCompaction({ compactions, cleared_at }: Handoff): PlacedCompaction | undefined {
  const latest = compactions.at(-1);
  return latest && latest.at >= cleared_at ? latest : undefined;
}

/** Ends what a host keeps for one context only: its gauge, its goal, and the ids of its todos and questions. */
export function clearContext(handoff: Handoff, story: StoryWriter): void {
  const { memo } = story;
  // A host and our own mark may both tell of it.
  if (memo.startedIn || handoff.cleared_at === 0) story.add({ who: "note", text: NOTE });
  Object.assign(handoff, { cleared_at: story.at, tokens: null, model: null, window: null, goal: null });
  Object.assign(memo, { closedTodos: [], startedIn: undefined });
  handoff.todos = handoff.todos.map(({ text, status }) => ({ text, status, inherited: true }));
  handoff.waiting = handoff.waiting.map(({ id: _id, ...asked }) => asked);
}
