import { basename } from "node:path";
import { Failure } from "../model/failure.ts";
import { asList, asRow, asText, isRow, type Row } from "../model/json.ts";
import { isOwnPath } from "../sys/own_path.ts";
import { parseJsonc } from "../text/parse_jsonc.ts";
import { pathInWord, programWord } from "../text/program_word.ts";

/** Groups of hooks by event. A group has a list of `hooks`, its handlers, and may have a `matcher`. */
export type Hooks = Record<string, Row[]>;

/** One hook of ours in a host's file. */
export interface Registration {
  event: string;
  group: number;
  index: number;
  matcher: unknown;
  handler: Row;
  binary: string;
  /** What the binary is given, as in "hook NAME --part 2". */
  words: string;
}

const WORDS = /hook [\w-]+(?: --part \d)?/;
// As in: '/my bin/prep-compact' hook NAME --part 2 || exit 1
const COMMAND = new RegExp(`^(?:& )?(.+) (${WORDS.source})(?: \\|\\| exit 1)?$`);

/** The content of a file of hooks. One that the host could not read either is an error. */
export function parseHooksFile(text: string, path: string): Row {
  const { value, problem } = parseJsonc(text, { comments: false });
  const { hooks = {} } = asRow(value);
  const shaped = isRow(value) && isRow(hooks) && Object.values(hooks).every(Array.isArray);
  const cause = problem ??
    (shaped ? undefined : 'line 1: expected an object whose "hooks" are lists, by event');
  if (cause) throw new Failure(`${path}: ${cause} (fix it and run this again; it was left alone)`);
  return asRow(value);
}

/** How a handler runs a binary with some words, such as "hook NAME". */
export type Invocation = (words: string) => Row;

/** The invocation through a shell: `sh`, or on Windows either PowerShell or Git Bash. */
export function inShell(binary: string, ending = ""): Invocation {
  return (words) => ({ command: `${programWord(binary)} ${words}${ending}` });
}

/** A plugin's hooks, each running a binary in place of the plugin's launcher. */
export function pointHooks(hooks: Hooks, invoke: Invocation): Hooks {
  const point = (key: string, value: unknown): unknown => {
    const words = WORDS.exec(asText(asRow(value).command))?.[0];
    return key === "commandWindows" ? undefined : words ? { ...asRow(value), ...invoke(words) } : value;
  };
  return JSON.parse(JSON.stringify(hooks, point));
}

function isOurs(path: string): boolean {
  return basename(path).startsWith("prep-compact") || isOwnPath(path);
}

/** The path in one shell word, if it is a binary of ours. Several words are a command of the user's. */
export function binaryIn(word: string): string | undefined {
  const path = pathInWord(word) ?? /^(?:"([^"]+)"|'([^']+)'|([^\s;&|]+))$/.exec(word)?.slice(1).join("");
  return path && isOurs(path) ? path : undefined;
}

function invocationOf({ command, args }: Row): { binary?: string; words: string } {
  const line = asText(command);
  if (asList(args)[0] === "hook") {
    return { binary: isOurs(line) ? line : undefined, words: asList(args).join(" ") };
  }
  const [, word, words = ""] = COMMAND.exec(line) ?? [];
  return { binary: word && binaryIn(word), words };
}

/** Our hooks among a host's, whichever binary they point at, in shell form or with `args`. */
export function registrations(hooks: unknown): Registration[] {
  return Object.entries(asRow(hooks)).flatMap(([event, groups]) =>
    asList(groups).map(asRow).flatMap(({ matcher, hooks }, group) =>
      asList(hooks).map(asRow).flatMap((handler, index) => {
        const { binary, words } = invocationOf(handler);
        return binary ? [{ event, group, index, matcher, handler, binary, words }] : [];
      })
    )
  );
}
