import { clipEnd } from "../text/clip.ts";
import { takesBack } from "../text/cues.ts";
import { fitWords } from "../text/fit_words.ts";
import { sum } from "../text/measure.ts";
import { inert } from "../text/plain.ts";
import type { RankCache } from "../text/rank_words.ts";
import { type Cut, orderUnits } from "./choose_units.ts";
import { keyOf } from "./held.ts";
import type { Telling } from "./telling.ts";
import { type Unit, unitsOf } from "./units.ts";

/** What is known about the context that a story is told into. */
export interface StoryOptions {
  /** Paths in it are told relative. */
  directory: string | null;
  /** The ids of requests, and the keys of other words, that it holds already. They are left out. */
  held?: ReadonlySet<string>;
  /** The ids of requests that it holds, but without what came between them. Long ones are shortened. */
  kept?: ReadonlySet<string>;
  cache?: RankCache;
}

/** How many characters a story may take, and up to how many the agent's words may fill it. */
export interface Room {
  most: number;
  filled?: number;
}

/** A story within a room: the text of each line, empty where it is left out, and counts of what is missing. */
export interface Fitted {
  lines: string[];
  /** The same without labels and ids. */
  words: string[];
  requests: { dropped: number; shortened: number };
  /** Whether words of the agent's were cut. */
  abridged: boolean;
  droppedEffects: number;
}

const GAP = "[…] ";
const POINTER = " [whole: u12345678]".length;
/** A cut in a shorter request hides too little to be worth an id. */
const SHORTEST_POINTED = 400;
const KEPT_OPENING = 200;
/** Where the user's words overflow, what they give up of their long messages, so that the talk has two halves. */
const OTHERS_SHARE = 0.3;
const FAIR_REQUEST = 700;
const EFFECTS_SHARE = 0.5;
const EFFECTS_PER_LINE = 4;
const LABEL_LIKE =
  /\n(?=[\s*_>#-]{0,8}(?:user|human|agent|assistant|subagent|message|done|note)\b[^:\n]{0,12}:)/gi;

/** A line as text. What follows a line break is indented, so that no quoted text can pass for a line of its own. */
export function format({ label, lead = "" }: Pick<Telling, "label" | "lead">, text: string): string {
  return inert(`${label}: ${lead}${text}`).replace(LABEL_LIKE, "\n> ").replaceAll("\n", "\n  ");
}

const pointerTo = ({ id }: Telling): string => id && ` [whole: ${id}]`;

/** The words of the user and of other speakers, less what the context holds and less repeats of a message. */
function spokenIn(tellings: readonly Telling[], { held, kept }: StoryOptions): Map<Telling, string> {
  const spoken = tellings.filter(({ role, text }) => role === "spoken" && text);
  const lastMessage = new Map(
    spoken.filter(({ label }) => label !== "User").map((line) => [line.lead + line.text, line]),
  );
  // After a request that is told, later ones are told again too if they may take it back.
  const firstTold = spoken.findIndex(({ id }) => !held?.has(id));
  return new Map(spoken.flatMap((line, index): [Telling, string][] => {
    const { label, lead, text, id } = line;
    if (label !== "User" && lastMessage.get(lead + text) !== line) return [];
    if (held?.has(id) && (firstTold === -1 || index < firstTold || !takesBack(text))) return [];
    const shortens = kept?.has(id) && text.length > 2 * KEPT_OPENING;
    return [[line, shortens ? `${clipEnd(text, KEPT_OPENING)} (the context holds it whole)` : text]];
  }));
}

/** The chosen units of a line, and whether enough is cut to point at the whole. */
function joinUnits({ units, telling }: Cut, chosen: ReadonlySet<Unit>): [string, boolean] {
  let text = "";
  let cut = 0;
  for (const [index, unit] of units.entries()) {
    if (chosen.has(unit)) text += unit.text;
    else {
      cut += unit.text.length;
      if (!text.trimEnd().endsWith(GAP.trim())) text = `${text.trimEnd()}${text && " "}${GAP}`;
      // A list item keeps its own line.
      if (unit.text.endsWith("\n") && text !== GAP && chosen.has(units[index + 1]!)) {
        text = `${text.trimEnd()}\n`;
      }
    }
  }
  return [text.trim(), cut > 150 || telling.text.includes(GAP.trim())];
}

/**
 * Prepares a story for fitting into any room. That goes to the words of the user and of other speakers,
 * then to effects, then to the agent's words. All are cut by whole sentences and stay in order.
 */
export function prepareStory(tellings: readonly Telling[], options: StoryOptions): (room: Room) => Fitted {
  const { directory, held, cache } = options;
  const spoken = spokenIn(tellings, options);
  const overheads = [...spoken].map(([line, text]) =>
    format(line, "").length + 1 + (text.length > SHORTEST_POINTED ? POINTER : 0)
  );
  const fitSpoken = fitWords([...spoken.values()], { overheads, cache });
  const fairSize = sum([...spoken.values()], (text) => Math.min(text.length, FAIR_REQUEST)) +
    sum(overheads, (size) => size);
  const facts = tellings.filter(({ role }) => role === "effect" || role === "note");
  const cuts = tellings.filter(({ role }) => role !== "spoken" && role !== "effect" && role !== "note").map((
    telling,
  ): Cut => ({
    telling,
    units: unitsOf(telling.text, directory),
    overhead: format(telling, "").length + 1 + (telling.text.length > 300 ? POINTER : 0),
  }));
  const othersSize = sum(facts, ({ text }) => text.length + 8) +
    sum(cuts, ({ telling: { text } }) => text.length > 40 ? text.length : 0);
  let ordered: { room: number; units: ReturnType<typeof orderUnits> } | undefined;

  return ({ most, filled = most }) => {
    const told = new Map<Telling, { words: string; line: string }>();
    const tell = (telling: Telling, words: string, pointed = false): number => {
      const line = format(telling, words + (pointed ? pointerTo(telling) : ""));
      told.set(telling, { words, line });
      return line.length + 1;
    };
    const fitted: Fitted = {
      lines: [],
      words: [],
      requests: { dropped: 0, shortened: 0 },
      abridged: false,
      droppedEffects: 0,
    };
    let used = 0;

    const reserved = Math.max(0, Math.min(othersSize, most * OTHERS_SHARE, most - fairSize));
    const words = fitSpoken(Math.floor(most - reserved));
    for (const [index, [line, whole]] of [...spoken].entries()) {
      const text = words[index] ?? "";
      const cut = text !== whole || whole.length > SHORTEST_POINTED && whole.includes("[…");
      if (!text) fitted.requests.dropped++;
      else {
        used += tell(line, text, cut && whole.length > SHORTEST_POINTED);
        if (cut) fitted.requests.shortened++;
      }
    }

    const end = Math.min(most, Math.max(filled, used + reserved));
    let left = Math.max((most - used) * EFFECTS_SHARE, Math.min(most - used, 600));
    for (const line of facts.toReversed().sort((a, b) => +(b.role === "effect") - +(a.role === "effect"))) {
      const text = format(line, line.text);
      if ((left -= text.length + 1) < 0) fitted.droppedEffects += +(line.role === "effect");
      else {
        used += text.length + 1;
        if (!held?.has(keyOf(line.text))) tell(line, line.text);
      }
    }

    if (!ordered || ordered.room < end - used) {
      ordered = {
        room: end - used,
        units: orderUnits(cuts, end - used),
      };
    }
    const chosen = new Set<Unit>();
    const opened = new Set<number>();
    for (const { unit, line, cost } of ordered.units) {
      if ((used += cost) > end) break;
      if (held?.has(keyOf(unit.text))) continue;
      chosen.add(unit);
      opened.add(line);
    }
    for (const line of opened) tell(cuts[line]!.telling, ...joinUnits(cuts[line]!, chosen));
    fitted.abridged = used > end;
    fitted.lines = tellings.map((telling) => told.get(telling)?.line ?? "");
    fitted.words = tellings.map((telling) => told.get(telling)?.words ?? "");
    return fitted;
  };
}

/** The lines that are told, with a run of effects on one line. */
export function joinEffects(lines: readonly string[]): string[] {
  const joined: string[] = [];
  let run = 0;
  for (const line of lines.filter(Boolean)) {
    run = line.startsWith("Done: ") ? run % EFFECTS_PER_LINE + 1 : 0;
    joined.push(run > 1 ? `${joined.pop()}; ${line.slice("Done: ".length)}` : line);
  }
  return joined;
}
