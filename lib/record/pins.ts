import type { Request } from "../model/handoff.ts";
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
  | { result: "pinned" | "unpinned"; text: string }
  | { result: "unmatched"; text: string; matches: number };

const DIRECTIVE = /^(pin|unpin):[ \t]*(\S.*)$/i;
const SETTING = /^\s*[\w.-]+:(?: +\S+)?\s*$/;

/** The directives on a prompt's first and last lines, unless those lines belong to a paste. */
export function directivesOf(prompt: string): Directive[] {
  if (!/pin:/i.test(prompt)) return [];
  const lines = linesOf(prompt);
  const last = lines.length - 1;
  const endsInFence = lines.filter((line) => /^\s{0,8}(?:```|~~~)/.test(line)).length % 2 === 1;
  return (last === 0 || endsInFence ? [0] : [0, last]).flatMap((line) => {
    const [whole, verb, text] = DIRECTIVE.exec(lines[line] ?? "") ?? [];
    if (!whole || !verb || !text) return [];
    // `pin: 17` next to `mode: out` is a key in pasted YAML.
    const neighbour = lines[line === 0 ? 1 : last - 1] ?? "";
    if (SETTING.test(whole) && SETTING.test(neighbour) && !DIRECTIVE.test(neighbour)) return [];
    return [{ verb: verb.toLowerCase() === "pin" ? "pin" : "unpin", text: text.trim(), line }];
  });
}

/** The directives of a request. An answer, a refusal or a shell command has none. */
export function directivesIn({ text, via }: Pick<Request, "text" | "via">): Directive[] {
  return via === "prompt" || via === "mid_turn" || via === "command" ? directivesOf(text) : [];
}

function linesOf(prompt: string): string[] {
  return prompt.trimEnd().replace(/^\s*\n/, "").split(/\r?\n/);
}

/** A prompt less its directives, whose effect the pins already show. */
export function withoutDirectives(request: Pick<Request, "text" | "via">): string {
  const prompt = request.text;
  const taken = directivesIn(request).map((directive) => directive.line);
  if (taken.length === 0) return prompt;
  return linesOf(prompt).filter((_, line) => !taken.includes(line)).join("\n").trim();
}

/** Carries out a directive on a list of pins. `unpin:` ends a pin only if its words fit just that one. */
export function applyDirective(pins: { text: string }[], { verb, text }: Directive): PinOutcome {
  if (verb === "pin") {
    if (!pins.some((pin) => pin.text === text)) pins.push({ text });
    return { result: "pinned", text };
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
