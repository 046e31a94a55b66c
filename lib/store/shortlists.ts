import type { Abridged, Line } from "../model/handoff.ts";
import { BUILD } from "../model/version.ts";
import { Flag } from "./flags.ts";
import { storedLines } from "./handoffs.ts";
import type { Cursor } from "./progress.ts";

/** A cache of a long story's older lines, cut down. */
export interface Shortlist {
  build: string;
  lines: Line[];
  abridged: Abridged;
  /** Where the stored story goes on, and the line that stands there, which shows that it is the same story. */
  next: { bytes: number; line: string };
}

/** A session's shortlist. It holds the user's words. */
export function shortlistFlag(key: string): Flag<Shortlist> {
  return new Flag(key, "shortlist");
}

/** A session's shortlist with the stored lines after it; undefined unless both are whole and belong together. */
export function loadShortlist(key: string, saved: Cursor["saved"]): Shortlist & { rest: Line[] } | undefined {
  const kept = shortlistFlag(key).get();
  if (kept?.build !== BUILD || kept.next.bytes >= saved.bytes) return undefined;
  const rest = storedLines(key, { start: kept.next.bytes, end: saved.bytes });
  const fits = rest.length === saved.lines - kept.abridged.covers &&
    JSON.stringify(rest[0]) === kept.next.line;
  return fits ? { ...kept, rest } : undefined;
}
