import type { Entry } from "../model/entry.ts";
import type { Handoff, UserLine, Waiting } from "../model/handoff.ts";
import { clipEnd, clipMiddle } from "../text/clip.ts";
import { isAcknowledgement } from "../text/cues.ts";
import { idOf } from "../text/id_of.ts";
import { oneLine } from "../text/plain.ts";
import { scrub, scrubWithin } from "../text/redact.ts";
import { remember } from "./memo.ts";
import { applyDirective, directivesIn } from "./pins.ts";
import { answeredBy, closingQuestion, isAboutCompaction, notesOf } from "./replies.ts";
import { clipRequest, LONGEST_READ } from "./requests.ts";
import type { StoryWriter } from "./story_writer.ts";
import { planHasTodos } from "./todos.ts";
import { isOpen, nextTurn } from "./turn.ts";

const LONGEST_REPLY = 3000;
const LONGEST_PLAN = 12_000;
const MOST_DENIED = 8;
const MOST_WAITING = 12;
const PLAN = "the plan ";
/** `forget the split`, `drop that plan` and `change of plan`, but not `don't forget the tests` */
const SHELVES =
  /(?<!n['’]?t |not |never )\b(?:forget|shelve|abandon|scrap|(?:drop|cancel|stop) \w+ plan|change of plans?)\b/i;

type EntryOf<Kind> = Extract<Entry, { kind: Kind }>;

/** The part of the fold that follows who spoke last: requests, the turn, the plan, and what waits on the user. */
export class Conversation {
  /** The newest reply: most are replaced by the next before anyone needs their question. */
  #latest?: { text: string; final: boolean };

  constructor(readonly handoff: Handoff, readonly story: StoryWriter) {}

  /** Brings the handoff fully up to date. Call it before the handoff is read. */
  settle(): void {
    if (!this.#latest) return;
    const { text, final } = this.#latest;
    this.#latest = undefined;
    this.handoff.turn.reply = clipMiddle(text, LONGEST_REPLY);
    const question = final ? closingQuestion(this.handoff.turn.reply) : undefined;
    if (!question) return;
    this.#stopWaiting("question");
    this.handoff.waiting.push({ kind: "question", text: question });
  }

  /** Adds what the user typed, with its pins, and moves the turn on. */
  request(entry: EntryOf<"user">): void {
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
      at: this.story.at,
      calls: this.story.memo.calls,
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
    if (starts) {
      handoff.waiting = handoff.waiting.filter(({ id }) => id).map((asked) => ({
        ...asked,
        passed_over: true,
      }));
    }
    // After anything but "go on", only a step of the plan's own shows that it is still the work in hand.
    if (starts ? turn.acted && !isAcknowledgement(text) : SHELVES.test(text)) {
      this.#closePlan();
      for (const todo of handoff.todos) todo.earlier = true;
    }
    if (joins) Object.assign(turn, { state: "working", aside: false });
    else this.#begin();
  }

  #begin(): void {
    this.handoff.turn = nextTurn(this.handoff, "working");
    this.handoff.turn_at = this.story.at;
  }

  /** A channel, a schedule or another session sends something to act on. */
  message(): void {
    this.settle();
    if (!isOpen(this.handoff.turn)) this.#begin();
  }

  /** The agent says something. */
  reply(entry: EntryOf<"assistant">): void {
    const { text, final } = entry;
    const { handoff, handoff: { turn } } = this;
    const notes = notesOf(text);
    handoff.notes = notes ?? handoff.notes;
    if (turn.aside) return;
    const own = this.#act();
    // A draft talks about the session: it is no answer to come back to.
    if (!notes) {
      if (!own) this.settle();
      this.#latest = { text: this.story.add({ who: "agent", text, id: idOf(entry) }), final };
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
      // A host may log a plan's approval in a new context as an interruption.
      if (isOpen(turn) && !this.handoff.waiting.some(({ kind }) => kind === "plan")) {
        this.story.add({ who: "note", text: "the user interrupted the turn" });
      }
      turn.state = isOpen(turn) || turn.state === "resumed" || turn.state === "replied" ? change : turn.state;
    } else if (change === "failed" || change === "ended" && !turn.acted) {
      turn.state = isOpen(turn) ? "cut_short" : turn.state;
    } else if (!stopped && (change === "ended" || turn.state !== "working")) {
      turn.state = change === "ended" ? change : "resumed";
      if (!planHasTodos(this.handoff, this.story.memo) && this.handoff.agents.length === 0) this.#closePlan();
    }
  }

  /** The agent asks through a tool, or gets that tool's result. */
  question(entry: EntryOf<"question" | "question_closed">): void {
    this.settle();
    const { handoff } = this;
    const id = entry.id && scrubWithin(entry.id, 200);
    if (entry.kind === "question_closed") {
      handoff.waiting = handoff.waiting.filter((asked) => asked.kind !== "question" || asked.id !== id);
    } else {remember(handoff.waiting, {
        kind: "question",
        text: scrubWithin(entry.text, 1000),
        ...id && { id },
      }, MOST_WAITING);}
  }

  /** The user refuses an action, or one runs. */
  decide({ kind, action: raw }: EntryOf<"denied" | "allowed">): void {
    const { handoff } = this;
    if (kind === "allowed" && handoff.denied.length === 0) return;
    const action = clipEnd(oneLine(scrubWithin(raw, 1000)), 200);
    // A call is named by its short arguments, so one with more of them is the same tool on the same thing.
    const isSame = (other: string): boolean => other === action || action.startsWith(`${other}, `);
    handoff.denied = handoff.denied.filter((other) => !isSame(other));
    this.#stopWaiting("denied", isSame);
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
    if (change !== "proposed") {
      this.story.add({ who: "note", text: `the user ${change} the plan "${title}"` });
    }
    if (change === "approved") {
      this.story.memo.planTodos = [];
      handoff.plan = { title, text, path: path ? scrub(path) : null, state: "in_progress" };
      if (!isOpen(handoff.turn)) this.#begin();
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
    this.handoff.waiting = this.handoff.waiting.filter((entry) =>
      entry.kind !== kind || entry.id || !which(entry.text)
    );
  }
}

function without(constraints: string, rule: string): string {
  return constraints.split(" / ").map((part) => part.replace(rule, "").trim()).filter(Boolean).join(" / ");
}
