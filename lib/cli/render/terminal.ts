import { fstatSync } from "node:fs";
import process from "node:process";
import { eastAsianWidth } from "get-east-asian-width";
import picocolors from "picocolors";
import { oneLine } from "../../text/plain.ts";

/** Whether standard output or standard error is a terminal, found without building its stream. */
export function isTerminal(descriptor: 1 | 2): boolean {
  return fstatSync(descriptor).isCharacterDevice() &&
    (descriptor === 1 ? process.stdout : process.stderr).isTTY === true;
}

const { NO_COLOR, FORCE_COLOR, TERM } = process.env;

/** Colours, for a terminal only. */
export const paint = picocolors.createColors(
  !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== "0" : TERM !== "dumb" && isTerminal(1)),
);

/** How many columns a report may use. */
export function columns(): number {
  return Math.min(120, Math.max(60, isTerminal(1) && process.stdout.columns || 80));
}

function widthOf(text: string): number {
  return [...text].reduce(
    (width, letter) => width + (/\p{M}/u.test(letter) ? 0 : eastAsianWidth(letter.codePointAt(0) ?? 0)),
    0,
  );
}

/** Plain text on one line, cut to a number of columns. */
export function cut(raw: string, width: number): string {
  const text = oneLine(raw);
  if (widthOf(text) <= width) return text;
  const letters = [...text].slice(0, width);
  while (letters.length > 0 && widthOf(letters.join("")) >= width) letters.pop();
  return `${letters.join("")}…`;
}

/** Text cut or padded to exactly a number of columns. */
export function cell(raw: string, width: number): string {
  const text = cut(raw, width);
  return text + " ".repeat(Math.max(0, width - widthOf(text)));
}

/** A bar that is a share of a width full. */
export function bar(share: number, width: number): [full: string, rest: string] {
  const full = Math.round(Math.min(1, Math.max(0, share)) * width);
  return ["█".repeat(full), "░".repeat(width - full)];
}

/** Prose broken into lines of a width. */
export function wrap(text: string, width: number): string[] {
  return text.match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S+`, "g")) ?? [];
}
