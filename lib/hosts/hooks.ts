import type { Link, Message, Usage } from "../model/entry.ts";
import type { CompactionPath, Reason } from "../model/gate.ts";
import type { Handoff } from "../model/handoff.ts";
import type { Row } from "../model/json.ts";
import type { Kept } from "./kept.ts";

/** A compaction that the host is about to make. */
export interface Impending {
  trigger: "auto" | "manual";
  /** What the user typed after `/compact`. */
  instructions: string;
}

/** A new history in the host's own form, or why the host cannot take it. */
export type Expressed = { native: unknown } | { reason: Reason; detail: string };

/** A host that hands its live history over, and takes a new one back. */
export interface Handover {
  /** The history that the model sees, completed from the one that the transcript gives. */
  live(recorded: readonly Message[]): Message[];
  /** `restores` says whether a brief will follow. */
  express(
    kept: readonly Kept[],
    old: { messages: readonly Message[]; handoff: Handoff; restores: boolean },
  ): Expressed | Promise<Expressed>;
}

/** What a host can tell us. `occasion` is the same for hooks that fire for the same prompt or compaction. */
export type HookEvent =
  /** `planner` finds the session whose plan this prompt approves, where the host says so in no other way. */
  | { kind: "prompt"; text: string; occasion: string; planner?(): Promise<Link | undefined> }
  /** A turn or a compaction is over, and is in the transcript. */
  | { kind: "rest"; window?: number }
  /** The host says where it will compact. */
  | { kind: "point"; point?: Point }
  | ({ kind: "before_compaction"; occasion: string } & Impending)
  /** `early` is a question about a compaction that may never come. */
  | ({ kind: "handover"; early: boolean; handover: Handover } & Impending)
  /** A request is about to go out with a summary in it, and the host stores nothing that we add to it. */
  | { kind: "request" }
  /** `terminal` is set if the session takes the place of a cleared one, and is that of its `clearing`. */
  | { kind: "start"; source: "compact" | "resume" | "new"; terminal?: string }
  /** The user clears the session. `approvedAt` is the position of a plan that they approve by that. */
  | { kind: "clearing"; terminal: string; approvedAt(): Promise<number | undefined> }
  /** One of the session's subagents has an empty or a compacted context. */
  | { kind: "subagent"; agent: string };

/** One call of a hook. */
export interface HookRequest {
  /** The host's name for the event. */
  name: string;
  sessionId: string;
  /** Empty if the host does not say. */
  transcript: string;
  /** The folder whose settings the host has loaded; empty if it does not say. */
  project?: string;
  event: HookEvent;
}

/** What we have for the host. */
export interface Outcome {
  /** For the user, and not for the model. */
  notice?: string;
  /** For the model. */
  context?: string;
  /** For the model that writes the summary. */
  steering?: string;
  /** Stops the compaction, and tells the user why. */
  refusal?: string;
  /** The new history, as `Handover.express` made it. */
  replacement?: unknown;
  /** It comes from a reading that lacked something, so the host had better ask again than keep it. */
  incomplete?: true;
}

/** The size of context at which a host compacts; or, if it never does by itself, at which it can go no further. */
export type Point = number | { fullAt: number };

/** What is known about when a session will compact. */
export interface PointFacts extends Partial<Usage> {
  /** The context's size at this model's latest automatic compaction. */
  observed?: number;
  /** The folder whose settings the host has loaded. */
  project?: string;
  /** Leave out whatever the project's settings have moved. */
  withoutProject?: boolean;
  /** What `Hooks.launch` gave when the session last started. */
  launch?: Row;
}

/** How a host calls us, and what it can do with an answer. */
export interface Hooks {
  /** What a payload asks; undefined if it is nothing to us. */
  requestOf(payload: Row): HookRequest | undefined;
  /** What to print for an outcome. */
  answer(outcome: Outcome, request: HookRequest): Row | string | undefined;
  /** Reads a status bar's payload, if the host has one. */
  statusOf?(payload: Row): { sessionId: string; transcript: string; window?: number; project?: string };
  /** Whether some versions start a hook's program without its arguments. */
  mayDropArguments?: boolean;
  /** Whether the user has let the agent run `recall --own` without asking. */
  allowsOwnRecall?(): boolean;
  /** Whether the host's own compaction puts back the text of a plan that it has a file of. */
  restoresPlan?: boolean;
  /** What the user types before a skill's name. */
  skillSigil: string;
  /** Whether `/compact` takes instructions, from the user or from a hook. */
  steerable: boolean;
  /** How many hooks may deliver a brief, and the UTF-16 units that each carries. */
  delivery: { parts: number; partSize: number };
  /** How long the transcript may lag behind the hooks. */
  lagMs: number;
  /** How long a restoring hook may read, within the time limit that it is installed with. */
  patienceMs: number;
  /** Whether a compaction is in the transcript before its brief is asked for, which may be late, and twice. */
  restoresLate: boolean;
  /** How a session's next compaction will go. One that `resets` leaves nothing but a hook's text. */
  nextCompaction?(transcript: string, launch?: Row): Promise<{ path: CompactionPath; resets: boolean }>;
  /** Asked in a hook at a session's start: the options of the host's command line that bear on a compaction. */
  launch?(): Promise<Row | undefined>;
  /** Where the host compacts. */
  compactionPoint(facts: PointFacts): Point | Promise<Point>;
}
