import type { Said } from "../model/entry.ts";
import { shortHash } from "./hash.ts";

/**
 * The id under which `recall` finds an entry. It comes from the content, not from a row's id, so that it
 * is the same in the transcript, in the host's live history and in every copy that a compaction makes.
 */
export function idOf(
  { kind, call_id, text, id }: Pick<Said, "kind" | "text" | "id"> & { call_id?: string },
): string {
  return id ?? (kind === "tool_result" ? "r" : kind.charAt(0)) + shortHash(call_id ?? text);
}
