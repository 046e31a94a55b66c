import type { Abridged, Handoff, Line } from "../model/handoff.ts";
import { type Fitted, joinEffects, prepareStory, type StoryOptions } from "../story/fit_story.ts";
import { abridge } from "../story/shortlist.ts";
import { type Telling, tellingOfRequest, tellingsOf } from "../story/telling.ts";
import { counted, sum } from "../text/measure.ts";
import { inert } from "../text/plain.ts";
import { Layout } from "./layout.ts";
import { type Block, type Framing, intoParts, overheadOf } from "./parts.ts";
import {
  aidSections,
  goalSection,
  midTurnAnswers,
  pinSection,
  progressSection,
  stateSections,
} from "./sections.ts";
import { callCount, changedFiles, currentLines } from "./view.ts";

/** How large a brief may be, and what it should say about itself. */
export interface BriefOptions extends Framing, Omit<StoryOptions, "directory"> {
  characters: number;
  bytes: number;
  /** The command that searches the transcript. */
  recall: string;
  /** What the record itself lacks, each in a few words. */
  gaps?: string[];
  /** The host puts the plan's text back by itself. */
  planIsBack?: boolean;
}

/** The text that goes back into the context. */
export interface Brief {
  parts: string[];
  /** One line for the user. */
  notice: string;
}

const CURRENT = "Current request (the user's words; not finished yet)";
const MESSAGES = "Being worked on now (it came from elsewhere, and is not the user's typing)";
const STORY = "What happened (history, oldest first; only User lines are the user's words)";
const STORY_NOTE = "Rules in User lines hold unless later ones differ.";
const OPEN_TURN = "the open turn begins here";
const TURN: Record<Handoff["turn"]["state"], string> = {
  working: "",
  cut_short: "The agent's last turn ended in an error, before it had answered.",
  replied: "The agent has replied to the user's last request.",
  ended: "The agent has answered the user's last request. No request is open.",
  resumed: "The agent replied to the user's last request. A later turn has begun since.",
  interrupted: "The user interrupted the agent's last turn.",
};
const FOOTER_ROOM = 160;
/** The agent's words fill a brief up to this share of its most characters. The user's may take it all. */
const FILLED_SHARE = 0.78;
/** Pins leave the current request this share of the room, if it needs that. */
const CURRENT_SHARE = 0.25;

/** How the last turn stands. With a goal, or work in the background, an answered request need not be over. */
function turnOf({ turn: { state }, goal, agents, background, story }: Handoff): string {
  const asked = story.some((line) => line.who === "user" && line.via !== "setting" && line.via !== "shell");
  if (!asked || goal && state !== "interrupted") return "";
  return TURN[state === "ended" && agents.length + background.length > 0 ? "replied" : state];
}

function footer(missing: readonly string[], { recall, gaps = [] }: BriefOptions): string {
  const lacks = [...missing, ...gaps];
  return inert(
    `${lacks.length > 0 ? `Not shown: ${lacks.join(", ")}. ` : ""}` +
      `To find any earlier detail, tool output included, run: ${recall} WORDS (or --item ID)`,
  );
}

/** The story less what stands at the top of the brief, with a note where the open turn begins. */
function storyOf(handoff: Handoff, current: readonly Line[]): Telling[] {
  const { story } = handoff;
  const tellings = tellingsOf(story, callCount(handoff));
  const start = story.length - current.length;
  const answers = new Set([...midTurnAnswers(current).values()].filter(({ text }) => text.length <= 500));
  const rest = tellings.slice(start).filter(({ role }, index) =>
    role !== "spoken" && role !== "effect" && !answers.has(current[index]!)
  );
  const note: Telling = {
    role: "note",
    label: "Note",
    text: OPEN_TURN,
    id: "",
  };
  return [...tellings.slice(0, start), ...rest.length > 0 ? [note, ...rest] : []];
}

function noteCuts(layout: Layout, { requests, droppedEffects, abridged }: Fitted, earlier?: Abridged): void {
  layout.lacks(requests.dropped + (earlier?.requests ?? 0), "request");
  layout.lacks(requests.shortened, "request", "parts of ");
  layout.lacks(droppedEffects + (earlier?.effects ?? 0), "older effect");
  if (abridged || earlier) layout.missing.push("some of the agent's words");
}

/** The brief of a session: as short as its facts allow, and always within its limits. */
export function composeBrief(whole: Handoff, options: BriefOptions): Brief {
  const handoff = { ...whole, ...abridge(whole) };
  const directory = handoff.cwd;
  const current = currentLines(handoff);
  const asked = current.filter((line) => line.who === "user").map((line) =>
    tellingOfRequest(line, { alone: true })
  );
  const sent = tellingsOf(current.filter(({ who }) => who === "other"), 0);
  const [fitAsked, fitSent] = [asked, sent].map((lines) => prepareStory(lines, { directory }));
  const tellings = storyOf(handoff, current);
  const fitStory = prepareStory(tellings, { ...options, directory });
  const sizeOf = (lines: readonly Telling[]): number =>
    sum(lines, ({ role, text, lead = "" }) => role === "spoken" ? text.length + lead.length + 100 : 0);
  const earlierSize = sum(tellings, ({ role, text }) => role === "spoken" ? text.length : 0);
  const state = stateSections(handoff, options);
  const turn = turnOf(handoff);
  let pins = 0;

  const compose = (room: number): string[] => {
    const layout = new Layout(room - footer([], options).length - FOOTER_ROOM - turn.length);
    const quotes = (title: string, fit: typeof fitAsked, share: number): Block => {
      const fitted = fit!({ most: layout.roomFor(title, share) });
      noteCuts(layout, fitted);
      return layout.spend({
        title,
        lines: fitted.lines.filter(Boolean).map((line) => line.replace(/^\w+: /, "- ")),
      });
    };
    const forCurrent = Math.min(CURRENT_SHARE, sizeOf(asked) / layout.room);
    const pinned = layout.section({ ...pinSection(handoff), share: 1 - forCurrent });
    pins = pinned.lines.length;
    // A long current request may take the room that the earlier words do not need.
    const share = pins < handoff.pins.length
      ? 0.9
      : Math.max(0.4, 0.75 - earlierSize / room, forCurrent * room / layout.room);
    const top = [
      pinned,
      quotes(CURRENT, fitAsked, Math.min(1, share)),
      quotes(MESSAGES, fitSent, 0.3),
      layout.section(progressSection(current)),
      layout.section(goalSection(handoff)),
    ];
    const middle = state.map((section) => layout.section(section));
    // These rank below the user's words, so they shrink to a sliver when those need the room.
    const squeeze = earlierSize > layout.room * 0.65 ? 0.35 : 1;
    const aids = aidSections(handoff).map((section) =>
      layout.section({ ...section, share: (section.share ?? 1) * squeeze })
    );

    const most = layout.roomFor(STORY) - STORY_NOTE.length - 1;
    const unfilled = Math.max(0, room - FILLED_SHARE * Math.max(options.characters, 25_000));
    const fitted = fitStory({ most, filled: Math.max(most - unfilled, Math.min(most, room * 0.3)) });
    noteCuts(layout, fitted, handoff.abridged);
    const lines = joinEffects(fitted.lines).filter((line, index, all) =>
      index < all.length - 1 || !line.endsWith(OPEN_TURN)
    );
    const story = {
      title: STORY,
      lines: lines.some((line) => line.startsWith("User: "))
        ? [STORY_NOTE, ...lines]
        : lines.every((line) => line === `Note: ${OPEN_TURN}`)
        ? []
        : lines,
    };
    const closing = { title: "", lines: [footer(layout.missing, options)] };
    return intoParts(
      [...top, { title: "", lines: turn ? [turn] : [] }, ...middle, story, ...aids, closing],
      options,
    );
  };

  const cap = Math.min(options.characters, options.bytes, options.parts * options.partSize);
  let room = cap - (overheadOf(options) + 150) * Math.max(1, Math.ceil(cap / options.partSize));
  for (;;) {
    const parts = compose(room);
    const text = parts.join("\n");
    const excess = Math.max(text.length / options.characters, Buffer.byteLength(text) / options.bytes);
    if (excess <= 1 && parts.length <= options.parts || room <= 0) {
      return { parts, notice: noticeOf(handoff, pins) };
    }
    room = Math.floor(room / Math.max(1, excess) * 0.98) - 20;
  }
}

/** What a handoff tracks, in a few words. */
export function inventory(handoff: Handoff): string {
  const counts: [number, string][] = [
    [handoff.pins.length, "pin"],
    [handoff.request_count, "request"],
    [changedFiles(handoff).length, "changed file"],
    [handoff.todos.length, "open todo"],
    [handoff.agents.length, "running agent"],
    [
      handoff.checks.filter(({ status, step }) => status === "failed" && step >= handoff.changed_step).length,
      "failing check",
    ],
  ];
  return counts.filter(([count]) => count > 0).map(([count, noun]) => counted(count, noun)).join(", ");
}

function noticeOf(handoff: Handoff, pins: number): string {
  const lost = handoff.pins.length - pins;
  const restored = inventory({ ...handoff, pins: handoff.pins.slice(lost) }) || "the session";
  const warning = lost > 0
    ? ` ${counted(lost, "older pin")} did not fit: unpin those that no longer hold.`
    : "";
  return `prep-compact restored the record of ${restored}.${warning}`;
}
