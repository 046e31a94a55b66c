import { clipEnd, head, tail } from "../../text/clip.ts";
import { fitWords } from "../../text/fit_words.ts";
import { sum } from "../../text/measure.ts";
import { formatLine, type Line } from "../digest_lines.ts";

/** How much of the room a line gets, against the others. */
const WEIGHTS = { Agent: 4, Summary: 24, Error: 4, Result: 2, Tools: 1.2, Note: 0.8 };
const SHORTEST = 80;
const USER_SHARE = 0.85;

function sizeOf(line: Line): number {
  return formatLine(line).length + 1;
}

function clip(line: Line, length: number): string {
  const { label, text } = line;
  if (text.length <= length) return text;
  if (length < SHORTEST) return "";
  if (label === "Tools" || label === "Note") return clipEnd(text, length);
  // A conclusion ends in its question, and a log in its verdict.
  return `${head(text, Math.floor(length * 0.65))} […] ${tail(text, Math.floor(length * 0.35))}`;
}

/**
 * Prepares lines for fitting into a number of characters; one that is left out comes back empty. The
 * user's words come first. The other lines share the rest, and newer ones get more of it.
 */
export function shorten(lines: readonly Line[]): (room: number) => Line[] {
  const spoken = lines.filter(({ label }) => label === "User");
  const fit = fitWords(spoken.map(({ text }) => text), {
    overheads: spoken.map((line) => sizeOf({ ...line, text: "" })),
  });
  return (room) => {
    const words = fit(Math.floor(room * USER_SHARE));
    const fitted = new Map(spoken.map((line, index) => [line, words[index] ?? ""]));
    const atScale = (scale: number): Line[] =>
      lines.map((line, index) => {
        if (line.label === "User") return { ...line, text: fitted.get(line) ?? "" };
        const recency = 1 + 2 * (index / lines.length) ** 3 + (lines.length - index <= 4 ? 6 : 0);
        return { ...line, text: clip(line, Math.floor(scale * WEIGHTS[line.label] * recency)) };
      });
    let [low, high] = [0, 1024];
    while (high - low > 1) {
      const scale = (low + high) >> 1;
      if (sum(atScale(scale), (line) => line.text ? sizeOf(line) : 0) <= room) low = scale;
      else high = scale;
    }
    return atScale(low);
  };
}
