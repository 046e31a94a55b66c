import { Buffer } from "node:buffer";
import type { Handoff, Request } from "../model/handoff.ts";
import { requestsOf } from "../record/printed.ts";
import { clipMiddle } from "../text/clip.ts";
import { takesBack } from "../text/cues.ts";
import { counted, sum } from "../text/measure.ts";
import { bullet, inert, oneLine } from "../text/plain.ts";
import type { RankCache } from "../text/rank_words.ts";
import { type Block, intoParts, PART_OVERHEAD } from "./parts.ts";
import { quote, type Quotes } from "./quotes.ts";
import { notesSection, pinSection, readSection, type Section, stateSections } from "./sections.ts";
import { changedFiles, firstCurrent } from "./view.ts";

/** How large a brief may be, and what it should say about itself. */
export interface BriefOptions {
  characters: number;
  bytes: number;
  parts: number;
  partSize: number;
  /** The command that searches the transcript. */
  recall: string;
  /** The ids of requests that the new history already holds. */
  held?: ReadonlySet<string>;
  /** Bytes of the transcript that there was no time to read. */
  unread?: number;
  unreadAgents?: number;
  /** Ancestors whose transcripts are gone; `stored` if their records stood in. */
  missing?: { missing?: string; stored?: boolean }[];
  cache?: RankCache;
}

/** The text that goes back into the context. */
export interface Brief {
  parts: string[];
  /** One line for the user. */
  notice: string;
}

const CURRENT = "Current request (the user's words; not finished yet)";
const EARLIER =
  "The user's earlier words (history, oldest first; rules in them hold unless later words differ)";
const TURN: Record<Handoff["turn"]["state"], string> = {
  working: "",
  cut_short: "The agent's last turn ended in an error, before it had answered.",
  replied: "The agent has answered the user's last request. No request is open.",
  ended: "The agent has answered the user's last request. No request is open.",
  resumed: "The agent answered the user's last request, and has since gone on working after a notification.",
  interrupted: "The user interrupted the agent's last turn.",
};
const HEADING = "\n## \n".length;
const FOOTER_ROOM = 160;

/** Hands out the room to sections, in the order that they ask, and counts what does not fit. */
class Layout {
  readonly missing: string[] = [];

  constructor(public room: number) {}

  section({ title, noun, entries, share = 1 }: Section): Block {
    let left = this.room * share - title.length - HEADING;
    const lines: string[] = [];
    for (const entry of entries) {
      // One long entry, such as a plan, is worth more clipped than dropped.
      const line = bullet(
        entry.length > left && left > 600 ? clipMiddle(entry, Math.floor(left * 0.8)) : entry,
      );
      if (line.length >= left) continue;
      lines.push(line);
      left -= line.length + 1;
    }
    const omitted = entries.length - lines.length;
    if (omitted > 0 && noun) this.missing.push(counted(omitted, noun));
    return this.#spend({ title, lines });
  }

  quotes(title: string, fit: (room: number) => Quotes, share = 1): Block {
    const { entries, shortened, dropped } = fit(Math.floor(this.room * share) - title.length - HEADING);
    if (dropped > 0) this.missing.push(counted(dropped, "request"));
    if (shortened > 0) this.missing.push(`parts of ${counted(shortened, "request")}`);
    return this.#spend({ title, lines: entries.map(bullet) });
  }

  #spend(block: Block): Block {
    if (block.lines.length > 0) {
      this.room -= block.title.length + HEADING + sum(block.lines, (line) => line.length + 1);
    }
    return block;
  }
}

/** The requests that the new history lacks. A reversal is repeated even so, if its rule may be among them. */
function notHeld(requests: readonly Request[], held?: ReadonlySet<string>): readonly Request[] {
  if (!held) return requests;
  const firstMissing = requests.findIndex(({ id }) => !held.has(id));
  return firstMissing === -1
    ? []
    : requests.slice(firstMissing).filter(({ id, text }) => !held.has(id) || takesBack(text));
}

function footer(
  missing: readonly string[],
  { recall, unread, unreadAgents, missing: ancestors = [] }: BriefOptions,
): string {
  const lacks = [
    ...missing,
    ...unread ? [`${Math.ceil(unread / 1e6)} MB from the middle of the transcript, not read yet`] : [],
    ...unreadAgents ? [`the edits of ${counted(unreadAgents, "subagent")}, not read yet`] : [],
    ...ancestors.map(({ missing: id, stored }) =>
      `the ${stored ? "tool output" : "history"} before this session (the transcript${
        id ? ` of ${oneLine(id)}` : ""
      } is gone or cut)`
    ),
  ];
  return inert(
    `${lacks.length > 0 ? `Not shown: ${lacks.join(", ")}. ` : ""}` +
      `To find any earlier detail, tool output included, run: ${recall} WORDS (or --item ID)`,
  );
}

/** The brief of a session: as short as its facts allow, and always within its limits. */
export function composeBrief(handoff: Handoff, options: BriefOptions): Brief {
  const requests = requestsOf(handoff);
  const first = firstCurrent(handoff);
  const current = quote(requests.slice(first));
  const earlier = quote(notHeld(requests.slice(0, first), options.held), options.cache);
  const earlierSize = sum(requests.slice(0, first), ({ text }) => text.length);
  const state = stateSections(handoff);
  const turn = handoff.request_count > 0 ? TURN[handoff.turn.state] : "";

  const compose = (room: number): string[] => {
    const layout = new Layout(room - footer([], options).length - FOOTER_ROOM - turn.length);
    // A long current request may take the room that the earlier words do not need.
    const share = Math.max(0.4, 0.75 - earlierSize / room);
    const top = [layout.section(pinSection(handoff)), layout.quotes(CURRENT, current, share)];
    const middle = state.map((section) => layout.section(section));
    // These rank below the user's words, so they shrink to a sliver when those need the room.
    const squeeze = earlierSize > layout.room * 0.65 ? 0.35 : 1;
    const bottom = [notesSection(handoff), readSection(handoff)]
      .map((section) => layout.section({ ...section, share: (section.share ?? 1) * squeeze }));
    const words = layout.quotes(EARLIER, earlier);
    const closing = { title: "", lines: [footer(layout.missing, options)] };
    return intoParts(
      [...top, { title: "", lines: turn ? [turn] : [] }, ...middle, words, ...bottom, closing],
      options,
    );
  };

  const cap = Math.min(options.characters, options.bytes, options.parts * options.partSize);
  let room = cap - (PART_OVERHEAD + 150) * Math.max(1, Math.ceil(cap / options.partSize));
  for (;;) {
    const parts = compose(room);
    const text = parts.join("\n");
    const excess = Math.max(text.length / options.characters, Buffer.byteLength(text) / options.bytes);
    if (excess <= 1 && parts.length <= options.parts || room <= 0) {
      return { parts, notice: noticeOf(handoff) };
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
    [handoff.checks.filter(({ status }) => status === "failed").length, "failing check"],
  ];
  return counts.filter(([count]) => count > 0).map(([count, noun]) => counted(count, noun)).join(", ");
}

function noticeOf(handoff: Handoff): string {
  return `prep-compact restored the record of ${inventory(handoff) || "the session"}.`;
}
