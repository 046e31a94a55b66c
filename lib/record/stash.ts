import type { Handoff } from "../model/handoff.ts";
import type { Deeds } from "../shell/deeds.ts";
import { noteChecks } from "./checks.ts";
import type { StoryWriter } from "./story_writer.ts";

/**
 * Records a command's checks, and what it did to the stash. What is run between a stash and its pop in one
 * turn tests the project without the work, so the results from before the stash then stand again.
 */
export function noteChecksAndStash(
  handoff: Handoff,
  story: StoryWriter,
  { command, checks, stash }: Pick<Deeds, "checks" | "stash"> & { command: string },
): void {
  const { memo } = story;
  const before = handoff.checks;
  const kept = stash === "popped" && memo.stash?.turnAt === handoff.turn_at ? memo.stash.checks : undefined;
  if (kept) handoff.checks = kept;
  noteChecks(handoff, command, kept ? checks.filter(({ outdated }) => !outdated) : checks);
  if (!stash) return;

  const ranFirst = checks.every(({ outdated }) => outdated);
  memo.stash = stash === "pushed"
    ? { turnAt: handoff.turn_at, checks: ranFirst ? handoff.checks : before }
    : undefined;
  const text = stash === "pushed" ? "put changes away with git stash" : "brought stashed changes back";
  story.add({ who: "note", text: `the agent ${text}` });
}
