import type { Relay } from "../model/entry.ts";
import type { Handoff, OtherLine } from "../model/handoff.ts";
import { clipEnd } from "../text/clip.ts";
import { hash } from "../text/hash.ts";
import { oneLine } from "../text/plain.ts";
import { scrubWithin } from "../text/redact.ts";
import { type Memo, remember } from "./memo.ts";
import { agentCalled } from "./work.ts";

const LONGEST_LINE = 16_000;
const REMEMBERED = 12;

/** Adds to the story all that is not the user's words. A line depends on nothing that follows it, so it never changes. */
export class StoryWriter {
  /** The position of the row in hand. */
  at = 0;

  constructor(readonly handoff: Handoff, readonly memo: Memo) {}

  /** Adds a line, and returns its text as it is kept. */
  add({ who, text: raw, id = "", by }: Pick<OtherLine, "who" | "text" | "by"> & { id?: string }): string {
    const text = scrubWithin(raw, LONGEST_LINE).trim();
    if (text) {
      this.handoff.story.push({ who, text, id, ...by && { by }, at: this.at, calls: this.memo.calls });
    }
    return text;
  }

  /** Adds an effect, unless the same call has just shown it. */
  done(text: string): void {
    if (this.#isNew(`${this.memo.calls} ${text}`)) this.add({ who: "done", text });
  }

  /** Adds what a subagent or another speaker said. */
  relay({ role, from, text }: Relay, id: string): void {
    if (role === "report" && !this.#isNew(from + text)) return;
    const by = role === "report" && agentCalled(this.handoff, this.memo, from)?.description || from;
    this.add({
      who: role === "report" ? role : "other",
      text,
      id,
      by: clipEnd(oneLine(scrubWithin(by, 400)), 100),
    });
  }

  #isNew(text: string): boolean {
    const key = hash(text);
    if (this.memo.told.includes(key)) return false;
    remember(this.memo.told, key, REMEMBERED);
    return true;
  }
}
