import assert from "node:assert/strict";
import { briefIn, section } from "./brief.ts";
import { assertHolds, assertLacks, count } from "./text.ts";

export const PIN = "leave the legacy tables alone";
export const FINDING = "The cause is that the gateway retries after 8 seconds.";

/** Asserts that a request has the first session's pin, finding and request once each, and some changed files. */
export function assertCarried(request, files) {
  const brief = briefIn(request);
  assertHolds(section(brief, "Pinned by the user"), PIN);
  assertHolds(section(brief, "Changed files"), ...files);
  assert.deepEqual([PIN, FINDING, "Rework the checkout"].map((text) => count(brief, text)), [1, 1, 1], brief);
  assertLacks(brief, "‹", "missing");
}
