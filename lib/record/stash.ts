import type { Handoff } from "../model/handoff.ts";
import type { StashChange } from "../shell/deeds.ts";
import { noteChange } from "./checks.ts";
import type { StoryWriter } from "./story_writer.ts";

/**
 * Follows `git stash`. What is checked between a stash and its pop is the project without the work. If nothing
 * else was done meanwhile, the pop brings back the state from before, and so its results too.
 */
export class Stash {
  constructor(readonly handoff: Handoff, readonly story: StoryWriter) {}

  /** Work is stashed, or brought back. */
  change({ action, directory }: StashChange): void {
    const { handoff, story, story: { memo } } = this;
    const { stash } = memo;
    // A host may report the files that the pop itself changes, in the pop's own row.
    const isSame = stash?.directory === directory && stash.turnAt === handoff.turn_at &&
      (stash.workedAt ?? story.at) === story.at;
    if (action === "pop" && isSame) {
      handoff.checks = stash.checks;
      noteChange(handoff, handoff.changed_step);
    }
    handoff.stashed_step = action === "push" ? ++handoff.steps : 0;
    memo.stash = action === "push"
      ? { directory, turnAt: handoff.turn_at, checks: handoff.checks.map((check) => ({ ...check })) }
      : undefined;
    const text = action === "push"
      ? "ran git stash, which puts changes away"
      : "brought stashed changes back";
    story.add({ who: "note", text: `the agent ${text}` });
  }

  /** A file is changed, or a commit made. */
  work(): void {
    const { memo: { stash }, at } = this.story;
    if (stash) stash.workedAt ??= at;
  }
}
