import { Flag } from "./flags.ts";

// Some hosts send a brief with each request, and write none to their transcript. These flags stand in for that.

/** The brief that follows a session's latest compaction. */
export function standingBrief(key: string): Flag<{ compaction: string; text: string }> {
  return new Flag(key, "brief");
}

/** The compactions after which such a brief was delivered. */
export function deliveries(key: string): Flag<{ compactions: string[] }> {
  return new Flag(key, "delivered");
}
