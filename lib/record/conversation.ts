import type { Entry } from "../model/entry.ts";
import type { Handoff, UserLine, Waiting } from "../model/handoff.ts";
import { clipEnd } from "../text/clip.ts";
import { isAcknowledgement } from "../text/cues.ts";
import { idOf } from "../text/id_of.ts";
import { oneLine } from "../text/plain.ts";
import { scrub, scrubWithin } from "../text/redact.ts";
import { applyDirective, directivesIn } from "./pins.ts";
import { answeredBy, closingQuestion, isAboutCompaction, notesOf } from "./replies.ts";
import { clipRequest, LONGEST_READ } from "./requests.ts";
import { isOpen, nextTurn } from "./turn.ts";

const LONGEST_REPLY = 3000;
const LONGEST_PLAN = 12_000;
const MOST_DENIED = 8;
const PLAN = "the plan ";

type EntryOf<Kind> = Extract<Entry, { kind: Kind }>;

/** The part of the fold that follows who spoke last: requests, the turn, the plan, and what waits on the user. */
export class Conversation {
  /** The newest reply, still raw: most are replaced by the next before anyone needs them. */
  #latest?: { text: string; final: boolean };

  constructor(readonly handoff: Handoff) {}

  /** Brings the handoff fully up to date. Call it before the handoff is read. */
  settle(): void {
    if (!this.#latest) return;
    const { text, final } = this.#latest;
    this.#latest = undefined;
    this.handoff.turn.reply = scrubWithin(text, LONGEST_REPLY).trim();
    const question = final ? closingQuestion(this.handoff.turn.reply) : undefined;
    if (!question) return;
    this.#stopWaiting("question");
    this.handoff.waiting.push({ kind: "question", text: question });
  }

  /** Adds what the user typed, with its pins, and moves the turn on. */
  request(entry: EntryOf<"user">, at: number): void {
    const { text: raw, via, context } = entry;
    this.settle();
    const { handoff } = this;
    const text = scrubWithin(raw, LONGEST_READ).trim();
    if (!text) return;
    const request: UserLine = {
      who: "user",
      text: clipRequest(text),
      id: idOf(entry),
      via,
      at,
      step: handoff.steps,
    };
    const starts = via === "prompt" || via === "command";
    const aside = starts && isAboutCompaction({ text, context });
    const about = context
      ? scrub(context)
      : via === "prompt" && !aside
      ? answeredBy(text, handoff.turn.reply)
      : "";
    if (about) request.context = about;

    for (const directive of directivesIn({ text: raw, via })) {
      const outcome = applyDirective(handoff.pins, directive);
      if (outcome.result === "pinned" && outcome.added) (request.pinned ??= []).push(outcome.text);
      if (outcome.result === "unpinned") {
        (request.unpinned ??= []).push(outcome.text);
        // A draft lists the pins among its constraints.
        handoff.notes.constraints = without(handoff.notes.constraints, outcome.text);
      }
    }
    handoff.notes = notesOf(text) ?? handoff.notes;

    // A shell command or a command of the host's own, such as /compact, asks the agent for nothing.
    if (aside) handoff.turn.aside = true;
    else if (via !== "shell" && via !== "setting") this.#open(text, starts);
    handoff.story.push(request);
    handoff.request_count++;
  }

  #open(text: string, starts: boolean): void {
    const { handoff, handoff: { turn } } = this;
    const unfinished = isOpen(turn) || turn.state === "interrupted";
    const joins = starts
      ? isOpen(turn) && !turn.acted || unfinished && isAcknowledgement(text)
      : unfinished || turn.state === "replied";
    if (starts) handoff.waiting = [];
    if (joins) Object.assign(turn, { state: "working", aside: false });
    else {
      if (starts) this.#closePlan();
      handoff.turn = nextTurn(handoff, "working");
    }
  }

  /** The agent says something. */
  reply({ text, final }: EntryOf<"assistant">): void {
    const { handoff, handoff: { turn } } = this;
    const notes = notesOf(text);
    handoff.notes = notes ?? handoff.notes;
    if (turn.aside) return;
    const own = this.#act();
    // A draft talks about the session: it is no answer to come back to.
    if (!notes) {
      if (!own) this.settle();
      this.#latest = { text, final };
    }
    if (final) turn.state = own ? "replied" : "ended";
    else if (own) turn.state = "working";
  }

  /** The agent calls a tool. */
  call(): void {
    const { turn } = this.handoff;
    if (!turn.aside) turn.state = this.#act() ? "working" : "resumed";
  }

  /** The agent changes a file, so its turn is no longer just about a draft. */
  change(): void {
    if (!this.handoff.turn.aside) return;
    this.handoff.turn.aside = false;
    this.call();
  }

  /**
   * Returns whether the agent acts on the user's request, not on a notification. Only then does going
   * on show that a question in its last message was none.
   */
  #act(): boolean {
    const { turn } = this.handoff;
    turn.acted = true;
    if (!isOpen(turn) && turn.state !== "replied") return false;
    if (this.#latest) this.#latest.final = false;
    if (turn.state === "replied") this.#stopWaiting("question");
    return true;
  }

  /** A turn ends, or starts with no request. */
  turn({ change }: EntryOf<"turn">): void {
    this.settle();
    const { turn } = this.handoff;
    if (change === "woken") turn.aside = false;
    if (turn.aside) return;
    const stopped = turn.state === "interrupted" || turn.state === "cut_short";
    if (change === "interrupted") {
      turn.state = isOpen(turn) || turn.state === "resumed" || turn.state === "replied" ? change : turn.state;
    } else if (change === "failed" || change === "ended" && !turn.acted) {
      turn.state = isOpen(turn) ? "cut_short" : turn.state;
    } else if (!stopped && (change === "ended" || turn.state !== "working")) turn.state = "ended";
    if (turn.state === "ended") this.#closePlan();
  }

  /** The agent asks through a tool, or gets that tool's result. */
  question(entry: EntryOf<"question" | "question_closed">): void {
    this.settle();
    if (entry.kind === "question_closed") this.#stopWaiting("question");
    else this.handoff.waiting.push({ kind: "question", text: scrubWithin(entry.text, 1000) });
  }

  /** The user refuses an action, or one runs. */
  decide({ kind, action: raw }: EntryOf<"denied" | "allowed">): void {
    const { handoff } = this;
    if (kind === "allowed" && handoff.denied.length === 0) return;
    const action = clipEnd(oneLine(scrubWithin(raw, 1000)), 200);
    handoff.denied = handoff.denied.filter((other) => other !== action);
    this.#stopWaiting("denied", (text) => text === action);
    if (kind === "allowed") return;
    this.settle();
    handoff.denied = [...handoff.denied, action].slice(-MOST_DENIED);
    handoff.waiting.push({ kind, text: action });
  }

  /** A plan is proposed, approved or rejected. */
  plan({ change, text: raw, path }: EntryOf<"plan">): void {
    this.settle();
    const { handoff } = this;
    const text = scrubWithin(raw, LONGEST_PLAN).trim();
    const title = clipEnd(oneLine(text.split("\n", 1)[0]?.replace(/^#+/, "") ?? ""), 200);
    this.#stopWaiting("plan");
    this.#stopWaiting("denied", (action) => action.startsWith(PLAN));
    if (change === "approved") {
      handoff.plan = { title, text, path: path ? scrub(path) : null, state: "in_progress" };
      if (!isOpen(handoff.turn)) handoff.turn = nextTurn(handoff, "working");
      return;
    }
    if (handoff.plan) handoff.plan.state = "superseded";
    handoff.waiting.push(
      change === "proposed" ? { kind: "plan", text: title } : { kind: "denied", text: `${PLAN}"${title}"` },
    );
  }

  #closePlan(): void {
    if (this.handoff.plan?.state === "in_progress") this.handoff.plan.state = "turn_ended";
  }

  #stopWaiting(kind: Waiting["kind"], which: (text: string) => boolean = () => true): void {
    this.handoff.waiting = this.handoff.waiting.filter((entry) => entry.kind !== kind || !which(entry.text));
  }
}

function without(constraints: string, rule: string): string {
  return constraints.split(" / ").map((part) => part.replace(rule, "").trim()).filter(Boolean).join(" / ");
}
