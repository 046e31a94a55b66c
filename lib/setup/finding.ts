import type { Note } from "../wiring/note.ts";

/** One result of `doctor`. */
export interface Finding extends Note {
  /** What was looked at: a host's title, "settings", "store" or "provider". */
  subject: string;
}
