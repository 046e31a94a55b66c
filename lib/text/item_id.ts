import type { Entry } from "../model/item.ts";
import { shortHash } from "./hash.ts";

/**
 * An item's id. It comes from the content, not from a row's id, so that it is the same in the
 * transcript, in the host's live history and in every copy that a compaction makes.
 */
export function itemId({ kind, call_id, text }: Pick<Entry, "kind" | "call_id" | "text">): string {
  return (kind === "tool_result" ? "r" : kind.charAt(0)) + shortHash(call_id ?? text);
}
