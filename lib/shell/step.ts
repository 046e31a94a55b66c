import { absolute } from "../text/paths.ts";

/** Stands in a word or path for a part that only the running shell knew: a variable, a glob, a substitution. */
export const HOLE = "\0";

/** One way in which a step can end. Without a step, it is the start of the command line. */
export interface Ending {
  step?: Step;
  ok: boolean;
}

/** The endings that lead to a point of a command line, by the exit status that the shell has there. */
export interface Paths {
  zero: Ending[];
  nonzero: Ending[];
}

/** One simple command. In a loop over plain words, each round has its own. */
export interface Step {
  /** The program as it was named, behind `sudo`, `timeout` and the like. */
  program: string;
  /** The program without its folder or `.exe`, in lower case. A PowerShell command has its POSIX name. */
  name: string;
  /** Those of git begin with its subcommand. */
  args: string[];
  /** The command as it can be typed again, with its environment and without its redirections. */
  text: string;
  directory: string;
  /** The changes of directory that led there. */
  via: Step[];
  after: Paths;
  /** The files that its output is redirected to. What a substitution captures counts as sent to `/dev/null`. */
  writes: string[];
  /** Its here-document. */
  input?: string;
  /** The steps that its output is piped through. */
  filters: Step[];
  /** Whether its errors go elsewhere than to the output. */
  muted: boolean;
  /** Whether a `timeout` could end it. */
  timed: boolean;
  /** The outermost loop around it, as typed, with the directory that it starts in. */
  loop?: { text: string; directory: string };
  /** Whether it stands for an unknown number of rounds, of which an exit status tells only the last. */
  repeated: boolean;
}

/** Whether a word or path is known in full. */
export function isKnown(word: string | undefined): word is string {
  return !!word && !word.includes(HOLE);
}

/** The path that a word names in a directory. It has a hole wherever either has one. */
export function pathOf(word: string, directory: string): string {
  if (word.startsWith(HOLE) || /\0.*\.\./.test(`${directory}/${word}`) && !word.startsWith("/")) return HOLE;
  if (word.startsWith("/")) {
    const path = absolute(word, directory);
    return path === word ? absolute(`.${word}`, "/") : path;
  }
  const path = absolute(word, directory);
  return directory.startsWith(HOLE) && path === word ? HOLE : path;
}

/** Whether a step is git with one of some subcommands. */
export function isGit({ name, args }: Step, ...subcommands: string[]): boolean {
  return name === "git" && subcommands.includes(args[0] ?? "");
}
