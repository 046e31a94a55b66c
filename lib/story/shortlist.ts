import type { Abridged, Handoff, Line } from "../model/handoff.ts";
import { prepareStory } from "./fit_story.ts";
import { tellingsOf } from "./telling.ts";

// A story of megabytes would take seconds to rank. So its older lines are cut down to a shortlist, one block
// after another. Each block is ranked together with the shortlist so far, where a rule meets its reversal.

/** A story and how much of it is cut down. */
export type Story = Pick<Handoff, "story" | "abridged">;

/** In characters: the latest lines that always stay whole, a block, and the shortlist. */
const WHOLE = 150_000;
const BLOCK = 200_000;
const SHORTLIST = 70_000;
/** What a line costs besides its text, so that a million short ones make blocks too. */
const PER_LINE = 20;
/** The draft quotes the first requests, and the open turn may have begun long ago. */
const WHOLE_REQUESTS = 3;

const NOTHING: Abridged = { lines: 0, covers: 0, requests: 0, effects: 0 };

/** The shortlists that have been made, by the last line of their block. An audit asks for many that begin alike. */
const made = new WeakMap<Line, { lines: Line[]; abridged: Abridged }>();

/** The index after so many characters of a story from some index on; undefined if it has fewer. */
function after(story: readonly Line[], { start, size }: { start: number; size: number }): number | undefined {
  for (let index = start; index < story.length; index++) {
    if ((size -= story[index]!.text.length + PER_LINE) <= 0) return index + 1;
  }
}

/** Cuts down some lines. What an agent's line is to the story depends on the few that follow. */
function cutDown(lines: readonly Line[], following: readonly Line[]): Line[] {
  const tellings = tellingsOf([...lines, ...following], Infinity).slice(0, lines.length);
  const requests = lines.filter(({ who }) => who === "user");
  const whole = new Set([...requests.slice(0, WHOLE_REQUESTS), ...requests.slice(-WHOLE_REQUESTS)]);
  const { words } = prepareStory(tellings, { directory: null })({ most: SHORTLIST });
  return lines.flatMap((line, index) => {
    const text = whole.has(line) ? line.text : words[index];
    return text ? [{ ...line, text, role: tellings[index]!.role }] : [];
  });
}

/**
 * The story with all but its latest lines cut down, or as many as there is time for. The result depends on
 * the lines alone, however often it was cut down on the way.
 */
export function abridge({ story, abridged = NOTHING }: Story, deadline = Infinity): Story {
  let lines = story.slice(0, abridged.lines);
  let start = abridged.lines;
  while (Date.now() <= deadline) {
    const end = after(story, { start, size: BLOCK });
    if (!end || !after(story, { start: end, size: WHOLE })) break;
    const last = story[end - 1]!;
    if (!made.has(last)) {
      const before = [...lines, ...story.slice(start, end)];
      const kept = cutDown(before, story.slice(end, end + 20));
      const dropped = (who: string): number =>
        before.filter((line) => line.who === who).length - kept.filter((line) => line.who === who).length;
      const { covers, requests, effects } = abridged;
      made.set(last, {
        lines: kept,
        abridged: {
          lines: kept.length,
          covers: covers + end - start,
          requests: requests + dropped("user"),
          effects: effects + dropped("done"),
        },
      });
    }
    ({ lines, abridged } = made.get(last)!);
    start = end;
  }
  return abridged === NOTHING ? { story } : { story: [...lines, ...story.slice(start)], abridged };
}
