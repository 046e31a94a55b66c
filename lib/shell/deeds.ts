import type { Effect } from "../model/entry.ts";
import defer * as proof from "./prove.ts";

/** A shell command that has ended, or that went on in the background. */
export interface Run {
  command: string;
  dialect?: "powershell";
  directory: string;
  /** Null if it is not known, or the command is still running. */
  exitCode: number | null;
  /** Only what the command printed, errors included. */
  output: string;
  /** Worktrees that belong to the project even if they lie in a temporary folder. */
  worktrees?: readonly string[];
}

/** A command that tests, lints or builds. `core` and `directory` are its identity. */
export interface Check {
  /** The command without pipes, redirections, `cd` or `timeout`. */
  core: string;
  directory: string | null;
  status: "passed" | "failed" | "unknown";
  /** A line of the output, if it failed or is the one check that may have. */
  evidence?: string;
  /** Whether a later step of the same line may have changed files. */
  outdated?: boolean;
  /** Whether it ran after the line's change to the stash. */
  pastStash?: boolean;
  /** For a chain that failed at an unknown link, the cores of its checks. Later runs report these one by one. */
  parts?: string[];
}

/** A file, by its absolute path. One that was written is `edited`, as nothing shows whether it was there before. */
export interface TouchedFile {
  path: string;
  action: "edited" | "created" | "deleted" | "read";
}

/** What is known of a directory. */
export interface Place {
  directory: string;
  /** Empty for a detached head, and for a branch that is not known. */
  branch?: string;
  /** Whether it is a linked worktree. */
  worktree?: boolean;
  /** Whether it was removed, or is a throwaway repository. */
  removed?: boolean;
  /** Whether a commit, a check or an edit was done there. */
  worked?: boolean;
}

/** A command to show, and what its repeats with other arguments have in common. */
export interface HandMade {
  shape: string;
  command: string;
}

/** Work that a command line stashed and left there, or brought back. */
export interface StashChange {
  action: "push" | "pop";
  directory: string;
}

/** What a command proves. The lists are in the order of its steps, and nothing in them is redacted. */
export interface Deeds {
  checks: Check[];
  /** Whether it may have changed files of the project, so that passes from before it are stale. */
  mayChange: boolean;
  files: TouchedFile[];
  effects: Effect[];
  places: Place[];
  handMade?: HandMade;
  /** The keys of the files, deleted before it, that it may have made again. */
  remade?: string[];
  stash?: StashChange;
  /** Paths that it removed and that may be folders. */
  cleared?: string[];
}

/** Searches and listings with no expansion or redirection but `2>`: `cd src && rg -n "a|b" *.ts 2>&1 | head -20` */
const GLANCE =
  /^(?:(?:^| ?(?:&&|\||;) )(?:cd|pwd|ls|rg|grep|wc|echo|git (?:diff|log|show)|(?<=\| )(?:(?:head|tail)(?: -n)? -?\d+|sed -n '[\d,]+p')(?= ?(?:$|[&|;])))(?: (?:2>&1|2>\/dev\/null|(?:[\w@%+=:,./*~^-]|'[^']*'|"(?:[^"\\$`]|\\.)*")+))*)+$/;
const LONGEST_GLANCE = 1000;

/** What a shell command proves. `project` is the session's folder, which is never scratch. */
export function deedsOf(run: Run, project: string | null): Deeds {
  // These prove nothing, and a hook that meets only them does not load the parser.
  const glance = !run.dialect && run.command.length <= LONGEST_GLANCE && GLANCE.test(run.command);
  return glance
    ? { checks: [], mayChange: false, files: [], effects: [], places: [] }
    : proof.prove(run, project);
}
