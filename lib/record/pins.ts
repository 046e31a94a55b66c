import type { Request } from "../model/handoff.ts";
import { plain } from "../text/plain.ts";
import { scrubPin } from "../text/redact.ts";
import { termsOf } from "../text/terms.ts";

/** A `pin:` or `unpin:` line of a prompt. */
export interface Directive {
  verb: "pin" | "unpin";
  text: string;
  /** The line that it stands on, in the trimmed prompt. */
  line: number;
}

/** What a directive did. */
export type PinOutcome =
  /** `redacted` says that it lost a secret, and `added` that it was no pin yet. */
  | { result: "pinned"; text: string; redacted: boolean; added: boolean }
  | { result: "unpinned"; text: string }
  | { result: "unmatched"; text: string; matches: number };

const DIRECTIVE = /^(pin|unpin):[ \t]*(\S.*)$/i;
const SETTING = /^\s*[\w.-]+:(?: +\S+)?\s*$/;
const FENCE = /^\s{0,8}(?:```|~~~)/;
/** `- pin: x`, `**Pin:** x`, `pin : x`, `/pin x`, `pin:` */
const LOOKS_MEANT = /^(?:[\s>*_`-]{0,6}|\d{1,2}[.)] )(?:(?:un)?pin[*_` ]{0,3}[:：]|\/(?:un)?pin\s)/i;
const LONGEST_PIN = 12_000;

/** A prompt's lines that may be directives: not in a code fence, and no keys of pasted YAML. */
function candidates(lines: readonly string[]): boolean[] {
  let fenced = false;
  const isKey = (line = ""): boolean => SETTING.test(line) && !LOOKS_MEANT.test(line);
  return lines.map((line, at) => {
    if (FENCE.test(line)) fenced = !fenced;
    // `pin: 17` next to `mode: out`
    return !fenced && LOOKS_MEANT.test(line) &&
      !(SETTING.test(line) && (isKey(lines[at - 1]) || isKey(lines[at + 1])));
  });
}

/** The directives that open or close a prompt, and the other lines that look as if they were meant as one. */
export function readDirectives(prompt: string): { directives: Directive[]; strays: string[] } {
  if (!/pin[*_` ]{0,3}[:：]|\/(?:un)?pin\s/i.test(prompt)) return { directives: [], strays: [] };
  const lines = linesOf(prompt);
  const meant = candidates(lines);
  const isText = (line: string, at: number): boolean => !meant[at] && line.trim() !== "";
  const [first, last] = [lines.findIndex(isText), lines.findLastIndex(isText)];
  const directives: Directive[] = [];
  const strays: string[] = [];
  for (const [line, whole] of lines.entries()) {
    if (!meant[line]) continue;
    const [, verb, text] = DIRECTIVE.exec(whole) ?? [];
    if (verb && text && (line < first || line > last) && text.length <= LONGEST_PIN) {
      directives.push({ verb: verb.toLowerCase() === "pin" ? "pin" : "unpin", text: text.trim(), line });
    } else if (!/^\s{2}/.test(whole) || lines.length <= 3) strays.push(whole.trim());
  }
  return { directives, strays };
}

/** The directives of a request. An answer, a refusal or a shell command has none. */
export function directivesIn({ text, via }: Pick<Request, "text" | "via">): Directive[] {
  return via === "prompt" || via === "mid_turn" || via === "command" ? readDirectives(text).directives : [];
}

function linesOf(prompt: string): string[] {
  return plain(prompt).trim().split("\n");
}

/** A prompt less its directives, whose effect the pins already show. */
export function withoutDirectives(request: Pick<Request, "text" | "via">): string {
  const prompt = request.text;
  const taken = directivesIn(request).map((directive) => directive.line);
  if (taken.length === 0) return prompt;
  return linesOf(prompt).filter((_, line) => !taken.includes(line)).join("\n").trim();
}

/** Carries out a directive on a list of pins. `unpin:` ends a pin only if its words fit just that one. */
export function applyDirective(pins: { text: string }[], { verb, text: raw }: Directive): PinOutcome {
  const text = scrubPin(raw);
  if (verb === "pin") {
    const added = !pins.some((pin) => pin.text === text);
    if (added) pins.push({ text });
    return { result: "pinned", text, redacted: text !== raw, added };
  }
  const words = termsOf(text);
  const exact = pins.filter((pin) => pin.text.toLowerCase() === text.toLowerCase());
  const matches = exact.length > 0 ? exact : pins.filter((pin) => {
    const own = termsOf(pin.text);
    return words.length > 0 && words.every((word) => own.includes(word));
  });
  const [match] = matches;
  if (!match || matches.length > 1) return { result: "unmatched", text, matches: matches.length };
  pins.splice(pins.indexOf(match), 1);
  return { result: "unpinned", text: match.text };
}
