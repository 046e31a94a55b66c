import { checkerOf } from "./checkers.ts";
import type { HandMade } from "./deeds.ts";
import { delegateOf, isQuiet, onlyLooks } from "./looks.ts";
import { hasOption } from "./options.ts";
import { installedBy } from "./packages.ts";
import type { SettledScene } from "./scene.ts";
import { isKnown, type Step } from "./step.ts";
import { targetsOf } from "./targets.ts";

const LONGEST_COMMAND = 400;
const INTERPRETER = /^(?:node|tsx|bun|deno|npx|ruby|perl|php|py|python[\d.]*|uv|(?:ba|z)?sh)$/;
const TROUBLE = /\b(?:error|fatal|traceback|usage:|not found|unknown (?:command|flag|option))/i;

function isEveryday(step: Step): boolean {
  return !step.name || ["git", "gh", "glab"].includes(step.name) || onlyLooks(step) || isQuiet(step) ||
    /(?:fmt|format|prettier)(?: |$)/.test(
      [step.name, ...step.args.slice(0, 3)].join(" ").replace(/ --\S+/g, ""),
    ) || !!(delegateOf(step) ?? targetsOf(step) ?? installedBy(step));
}

/** The program with its subcommands or its script, and the server that it calls. */
function shapeOf({ name, args }: Step): string {
  // A script is part of the command, while what follows it, and any other path, is an argument.
  const runsScript = INTERPRETER.test(name) || args[0] === "run";
  const own = args.filter((arg) => arg !== "-m" && arg !== "--").slice(0, runsScript ? 3 : 2);
  const end = own.findIndex((word) => !/^[a-z][a-z:-]*\d?$/.test(word));
  const script = runsScript && /^[\w./\\][^\s\0]*[./@\\_][^\s\0]*$/.test(own[end] ?? "");
  const words = end === -1 ? own.slice(0, 2) : own.slice(0, script ? end + 1 : end);
  const server = args.map((arg) => /^(?:\w+:\/\/(?:[^/@]*@)?([^/?\0]+)|((?:localhost)?:\d+))/.exec(arg)).find(
    Boolean,
  );
  return [name, ...words, server?.[1] ?? server?.[2]].filter(Boolean).join(" ");
}

/** The command that a successful line was run for, unless it is a check, an everyday one or a script typed for the occasion. */
export function handMadeOf(
  command: string,
  { steps, outcomes, output, exitCode }: SettledScene,
): HandMade | undefined {
  const own = exitCode === 0 ? steps.filter((step) => !isEveryday(step)) : [];
  const [step] = own;
  if (!step || !isKnown(step.name) || own.some(checkerOf)) return undefined;
  if (
    step.input !== undefined ||
    INTERPRETER.test(step.name) && hasOption(step.args, /^(?:-[cepr]?|--eval|eval)$/)
  ) return undefined;
  const { ran, ok } = outcomes.get(step)!;
  if (!(ok ?? (ran && !step.muted && !TROUBLE.test(output.slice(0, 500))))) return undefined;
  const shown = [command.trim(), step.text].find((text) =>
    text.length <= LONGEST_COMMAND && !text.includes("\n")
  );
  return shown ? { shape: shapeOf(step), command: shown } : undefined;
}
