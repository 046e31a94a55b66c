import { loadProgress } from "../store/handoffs.ts";
import { fileKey } from "../store/paths.ts";
import { basesLength } from "../store/progress.ts";
import { type Chain, readEntries } from "./read_entries.ts";

/**
 * The branch in a session's stored record. Undefined if there is none, if it has read less than to the position
 * `least`, or if the user or the agent has acted since.
 */
export async function recordedBranch(chain: Chain, least: number): Promise<string | null | undefined> {
  const stored = loadProgress(await fileKey(chain.id));
  if (stored?.handoff.transcript_path !== chain.path) return undefined;
  const start = stored.cursor.offset - basesLength(stored.cursor);
  if (start < least) return undefined;
  const { done } = await readEntries(chain, {
    start,
    onEntry: ({ kind }) => kind === "user" || kind === "tool_call" || kind === "tool_result",
  });
  return done ? stored.handoff.branch : undefined;
}
