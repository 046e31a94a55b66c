import type { Agent, Check, Todo } from "../model/handoff.ts";

/** A checkout of a repository, as far as the transcript shows it. */
export interface Checkout {
  directory: string;
  /** Empty for a detached head. */
  branch?: string;
  worktree?: boolean;
}

/** What the fold remembers besides the handoff. Every list in it is bounded. */
export interface Memo {
  /** Closed things that a host may open again. */
  closedTodos: Todo[];
  endedAgents: Agent[];
  /** Subagents' transcripts that are still to be read; `step` is set once the agent ends. */
  delegates: { id: string; key: string; at: number; step?: number }[];
  /** Where each background command runs, for the check that its end may settle. */
  runs: { id: string; directory: string; dialect?: "powershell" }[];
  checkouts: Checkout[];
  /** The checkout where work was done last, if the session has not moved since. */
  working?: string;
  /** The directory in which the context began. */
  startedIn?: string;
  /** The checks as they stood at a `git stash`, with the positions of that turn and of the first work since. */
  stash?: { directory: string; turnAt: number; workedAt?: number; checks: Check[] };
  /** The step of the last commit. */
  committed: number;
  /** Hashes of the texts of the approved plan's todos. */
  planTodos: number[];
  /** Hashes of the latest reports and effects, which a host may log twice. */
  told: number[];
  calls: number;
}

/** The memo of a fold that has seen nothing. */
export function emptyMemo(): Memo {
  return {
    closedTodos: [],
    endedAgents: [],
    delegates: [],
    runs: [],
    checkouts: [],
    planTodos: [],
    told: [],
    committed: 0,
    calls: 0,
  };
}

/** Adds to a list that forgets its oldest element past a size. */
export function remember<T>(list: T[], element: T, most = 50): void {
  if (list.push(element) > most) list.shift();
}

/** Takes the last element that matches out of a list. */
export function take<T>(list: T[], matches: (element: T) => boolean): T | undefined {
  const at = list.findLastIndex(matches);
  return at === -1 ? undefined : list.splice(at, 1)[0];
}
