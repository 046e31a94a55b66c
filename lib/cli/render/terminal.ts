import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";
import { oneLine } from "../../text/plain.ts";
import { isTerminal } from "./paint.ts";

/** An emoji of a family fills two columns with eleven UTF-16 units. More than this is no text to read. */
const MOST_UNITS_A_COLUMN = 16;

/** How many columns a report may use. */
export function columns(): number {
  return Math.min(120, Math.max(60, isTerminal(1) && process.stdout.columns || 80));
}

/** Plain text on one line, cut to a number of columns. */
export function cut(raw: string, width: number): string {
  const whole = oneLine(raw);
  const text = whole.slice(0, width * MOST_UNITS_A_COLUMN);
  if (text === whole && stringWidth(text) <= width) return text;
  return `${wrapAnsi(text, width - 1, { hard: true, wordWrap: false, trim: false }).split("\n")[0]}…`;
}

/** Text cut or padded to exactly a number of columns. */
export function cell(raw: string, width: number): string {
  const text = cut(raw, width);
  return text + " ".repeat(Math.max(0, width - stringWidth(text)));
}

/** Prose broken into lines of a width. A longer word, such as a path, stays whole so that it can be copied. */
export function wrap(text: string, width: number): string[] {
  return wrapAnsi(text, width).split("\n");
}
