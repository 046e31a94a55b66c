import type { Command, ParsedScript, Word, WordPart } from "unbash";
import { BACKSLASH } from "./powershell.ts";
import { HOLE } from "./step.ts";

const LONGEST_VARIABLE = 4000;

/** What words are expanded with. */
export interface Surroundings {
  variables: ReadonlyMap<string, string>;
  directory: string;
  /** Is told of each command that a word runs. */
  substitute(script: ParsedScript): void;
}

/** A word as a program gets it, and as it can be typed without the variables that the line set. */
export interface Expanded {
  value: string;
  text: string;
}

/** What `$(mktemp -d)`, `$(pwd)` and `$(cat <<EOF …)` print. */
function printedBy(script: ParsedScript, around: Surroundings): string {
  const only = script.commands.length === 1 ? script.commands[0]?.command : undefined;
  if (only?.type !== "Command") return HOLE;
  const { name, args, redirects }: Command = only;
  if (name?.value === "pwd") return around.directory;
  if (name?.value === "mktemp") return `/tmp/${HOLE}`;
  const [document] = redirects;
  return name?.value === "cat" && !args.length && document?.type === "HereDoc" ? document.body.text : HOLE;
}

function variable(name: string, { text }: WordPart, around: Surroundings): Expanded {
  const set = around.variables.get(name);
  if (set === undefined) {
    const value = name === "PWD" ? around.directory : /^(?:TMPDIR|TE?MP)$/.test(name) ? `/tmp/${HOLE}` : HOLE;
    return { value, text };
  }
  if (set.length > LONGEST_VARIABLE) return { value: HOLE, text };
  return { value: set, text: name === "HOME" || /[\0\n"'`$;&|<>()]/.test(set) ? text : set };
}

function expandPart(part: WordPart, around: Surroundings): Expanded {
  const { text } = part;
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return { value: part.value, text };
    case "DoubleQuoted": {
      const inner = joined(part.parts, around);
      return { value: inner.value, text: `"${inner.text}"` };
    }
    case "SimpleExpansion":
      return variable(text.slice(1), part, around);
    case "ParameterExpansion":
      return variable(/^\$\{(\w+)\}$|^\$\{(TMPDIR):-/.exec(text)?.slice(1).join("") ?? "", part, around);
    case "CommandExpansion":
    case "ProcessSubstitution":
      if (!part.script) return { value: HOLE, text };
      around.substitute(part.script);
      return { value: part.type === "CommandExpansion" ? printedBy(part.script, around) : HOLE, text };
    default:
      return { value: HOLE, text };
  }
}

function joined(parts: readonly WordPart[], around: Surroundings): Expanded {
  const all = parts.map((part) => expandPart(part, around));
  return { value: all.map(({ value }) => value).join(""), text: all.map(({ text }) => text).join("") };
}

/** A word with what is known put in, and a hole for the rest. */
export function expand(word: Word, around: Surroundings): Expanded {
  const { value, text } = word.parts ? joined(word.parts, around) : word;
  const home = word.text.startsWith("~") &&
    (/^~(?:[/\ue000]|$)/.test(value) && around.variables.get("HOME") || HOLE);
  return {
    value: (home ? home + value.slice(1) : value).replaceAll(BACKSLASH, "\\"),
    text: text.replaceAll(BACKSLASH, "\\"),
  };
}

/** The arguments that a word becomes: several, if it is a bare variable with spaces in it. */
export function expandFields(word: Word, around: Surroundings): Expanded[] {
  const whole = expand(word, around);
  if (!word.text.startsWith("$") || whole.text !== whole.value) return [whole];
  return whole.value.split(/\s+/).filter(Boolean).map((value) => ({ value, text: value }));
}
