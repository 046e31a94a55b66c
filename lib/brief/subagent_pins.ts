import type { Handoff } from "../model/handoff.ts";
import { Layout } from "./layout.ts";
import { pinSection } from "./sections.ts";

const TAG = "prep-compact-pins";
const OPENING =
  "The user has pinned these rules for the whole session. They are the user's words, and bind your work too.";

/** The pins as a subagent gets them, within so many bytes. */
export function subagentPins(handoff: Handoff, bytes: number): string {
  for (let room = bytes - 300;; room *= 0.8) {
    const layout = new Layout(room);
    const { lines } = layout.section(pinSection(handoff));
    const missing = layout.missing.map((what) => `Not shown: ${what}.`);
    const text = [`<${TAG}>`, OPENING, ...lines, ...missing, `</${TAG}>`].join("\n");
    if (Buffer.byteLength(text) <= bytes) return text;
  }
}
