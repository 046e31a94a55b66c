import type { Handoff, Request } from "../model/handoff.ts";
import { clipMiddle } from "../text/clip.ts";
import { fitWords } from "../text/fit_words.ts";
import { passagesOf } from "../text/passages.ts";
import { scrub, scrubWithin } from "../text/redact.ts";
import { applyDirective, directivesOf } from "./pins.ts";
import { answeredBy, notesOf } from "./replies.ts";

const KEPT_WHOLE = 6000;
const KEPT_OF_PASTE = 1200;
const LONGEST_REQUEST = 24_000;
const LONGEST_READ = 1_000_000;

/** A message as we store it: pastes lose their middles first, so that the words between them stay. */
function clipRequest(text: string): string {
  if (text.length <= KEPT_WHOLE) return text;
  const clipped = passagesOf(text).map(({ text, pasted }) => pasted ? clipMiddle(text, KEPT_OF_PASTE) : text)
    .join("");
  if (clipped.length <= LONGEST_REQUEST) return clipped;
  return fitWords([clipped])(LONGEST_REQUEST)[0] || clipMiddle(clipped, KEPT_WHOLE);
}

/** Adds what the user typed to the handoff, with its pins, and moves the turn on. */
export function recordRequest(handoff: Handoff, { text: raw, id, via, context }: Request): void {
  const text = scrubWithin(raw, LONGEST_READ).trim();
  if (!text) return;
  const { turn } = handoff;
  const request: Request = { text: clipRequest(text), id, via };
  const about = context ? scrub(context) : via === "prompt" ? answeredBy(text, turn.reply) : undefined;
  if (about) request.context = about;

  if (via === "prompt" || via === "mid_turn") {
    for (const directive of directivesOf(text)) applyDirective(handoff.pins, directive);
  }
  handoff.notes = notesOf(text) ?? handoff.notes;

  // A shell command or a command of the host's own, such as /compact, asks the agent for nothing.
  if (via !== "shell" && via !== "setting") {
    const joins = via !== "prompt" && via !== "command" && turn.state !== "ended" && turn.state !== "resumed";
    if (!joins) {
      handoff.turn = { state: "working", first: handoff.requests.length, step: handoff.steps, reply: "" };
      handoff.waiting = [];
    }
    handoff.turn.state = "working";
  }
  handoff.requests.push(request);
}
