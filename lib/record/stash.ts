import type { Handoff } from "../model/handoff.ts";
import { noteChange } from "./checks.ts";
import type { StoryWriter } from "./story_writer.ts";

/**
 * Follows `git stash`. What is checked between a stash and its pop is the project without the work. If nothing
 * else was done meanwhile, the pop brings back the state from before, and so its results too.
 */
export class Stash {
  constructor(readonly handoff: Handoff, readonly story: StoryWriter) {}

  /** Work is stashed. */
  push(directory: string): void {
    const { handoff, story } = this;
    const checks = handoff.checks.map((check) => ({ ...check }));
    story.memo.stash = { directory, turnAt: handoff.turn_at, checks };
    handoff.stashed_step = ++handoff.steps;
    story.add({ who: "note", text: "the agent ran git stash, which puts changes away" });
  }

  /** Stashed work is brought back. */
  pop(directory: string): void {
    const { handoff, story, story: { at, memo: { stash } } } = this;
    // A host may report the files that the pop itself changes, in the pop's own row.
    if (stash?.directory === directory && stash.turnAt === handoff.turn_at && (stash.workedAt ?? at) === at) {
      handoff.checks = stash.checks;
      noteChange(handoff, handoff.changed_step);
    }
    story.memo.stash = undefined;
    handoff.stashed_step = 0;
    story.add({ who: "note", text: "the agent brought stashed changes back" });
  }

  /** A file is changed, or a commit made. */
  work(): void {
    const { memo: { stash }, at } = this.story;
    if (stash) stash.workedAt ??= at;
  }
}
