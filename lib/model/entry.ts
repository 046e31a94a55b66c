import type { Background, Compaction, Request, TouchedFile } from "./handoff.ts";
import type { CompactionPath } from "./gate.ts";
import type { Row } from "./json.ts";

/** The size of the context, as one reply or token count reports it. */
export interface Usage {
  tokens: number;
  model?: string;
  window?: number;
}

/** A todo in any state, as a host reports it. */
export interface TodoChange {
  id?: string;
  text?: string;
  status?: string;
}

/** Where a session's history goes on from. It is exact: the host wrote it, or a hook of ours did. */
export interface Link {
  /** The ancestor's host, if it may be another. */
  host?: string;
  /** The ancestor, or one of its files. Empty if the host's adapter must find it by `compaction`. */
  id: string;
  /** Where its transcript was. */
  path?: string;
  /** The position in that transcript at which it was left. */
  end?: number;
  /** The seal of the transcript up to there. An undo can put other words before the same position. */
  seal?: number;
  /** The id of the compaction at which it was left. */
  compaction?: string;
  /** The time at which it was left by approving a plan. */
  approved?: string;
  /** The new session began with an empty context. */
  fresh?: true;
}

/** Words that a tool's result or a host's notice passes on from someone who is neither the user nor the agent. */
export interface Relay {
  /** A subagent's `report`, or a `message` that the agent is to act on. */
  role: "report" | "message";
  /** A subagent's id, or the name of a channel. */
  from: string;
  text: string;
}

interface Told {
  text: string;
  /** Its id, where the text is no longer the one that the id was made from. */
  id?: string;
  /** Tokens that the text does not show: reasoning, images, encrypted content. */
  hiddenTokens?: number;
  /** It is in the context, but what it says was recorded by another entry. */
  copy?: true;
  /** It was said, but has no place of its own in the context. */
  unseen?: true;
  /** The host hangs it on the message before it. */
  attached?: true;
}

/** Something that was said or shown. Its `kind` is its speaker, and `idOf` gives its id. */
export type Said =
  & Told
  & (
    | { kind: "user" } & Pick<Request, "via" | "context">
    /** `final` is false when the host says that more work follows. */
    | { kind: "assistant"; final: boolean }
    /** `subjects` are its files, its command or its query. It `changes` files, or `runs` commands in a shell. */
    | {
      kind: "tool_call";
      call_id: string;
      tool: string;
      subjects: string[];
      changes?: boolean;
      runs?: boolean;
    }
    /** `user_text` is what the user typed into it: an answer, or the reason for a refusal. */
    | { kind: "tool_result"; call_id: string; is_error?: true; user_text?: string; relay?: Relay }
    /** `skill` names the skill whose text it is. With `hook`, only a hook or the host can have written it. */
    | { kind: "context"; relay?: Relay; skill?: string; hook?: true }
    | { kind: "summary" | "opaque" }
  );

/** One of the host's own units of history, which it keeps or drops as a whole. */
export interface Message {
  entries: Said[];
  /** The host's own form, after the reasoning that belongs to it. */
  native: Row[];
}

/** A compaction, with what the new history starts from. */
export interface Compacted {
  kind: "compaction";
  /** The host's id for it. */
  id: string;
  trigger: Compaction["trigger"];
  tokensBefore?: number;
  /** The host says that a turn is under way. */
  midTurn?: boolean;
  path?: CompactionPath;
  /** The positions of the earlier rows that stay. */
  keeps?: number[];
  /** Or the position from which all rows stay, but for earlier summaries. */
  keepsFrom?: number;
  /** The new history, where the host writes it out. */
  history?: Message[];
  /** The user's messages stay too, though `history` does not have them. */
  keepsRequests?: boolean;
}

/** A shell command that has ended, or that goes on in the background as the work `runsAs`. */
export interface Command {
  kind: "command";
  command: string;
  dialect?: "powershell";
  directory: string;
  /** Null if it is not known. */
  exitCode: number | null;
  output: string;
  runsAs?: string;
  /** What the host itself says that it did. */
  effects?: Effect[];
  /** A subagent ran it. */
  delegated?: boolean;
}

/** Something done outside the working tree. */
export interface Effect {
  kind: "commit" | "push" | "pull_request" | "issue" | "release" | "branch" | "package" | "undoing";
  /** Seven digits of a hash, a number, a branch or a tag. */
  key?: string;
  /** What was done to a pull request, an issue or a release, such as `opened` or `merged`. */
  action?: string;
  text: string;
}

/** Something that the transcript proves, and that is not a text in the context. */
export type Fact =
  | { kind: "place"; cwd?: string; branch?: string; worktree?: string; model?: string }
  /** `woken` is a turn that a notification starts, with no request. */
  | { kind: "turn"; change: "ended" | "interrupted" | "failed" | "woken" }
  | { kind: "reasoning"; tokens: number }
  | { kind: "file"; path: string; action: TouchedFile["action"] }
  | Command
  /** A tool of an outside service has answered without an error. */
  | { kind: "service_call"; tool: string; input: Row; output: string; readOnly?: boolean }
  /** An empty text ends the standing goal. */
  | { kind: "goal"; text: string }
  | { kind: "skill"; name: string }
  | { kind: "image"; path: string }
  | { kind: "todos"; todos: TodoChange[] }
  | { kind: "todo"; todo: TodoChange }
  /** A question with an id does not hold the work up. */
  | { kind: "question"; text: string; id?: string }
  | { kind: "question_closed"; id?: string }
  | { kind: "denied" | "allowed"; action: string }
  | { kind: "plan"; change: "proposed" | "approved" | "rejected"; text: string; path?: string }
  | { kind: "agent"; callId: string; description?: string; id?: string }
  | { kind: "agent_resumed"; id: string }
  | { kind: "agent_file"; path: string }
  /** A subagent has a transcript of its own, found by `key`; `id` is how `work_ended` will name it. */
  | { kind: "agent_transcript"; id: string; key: string }
  | ({ kind: "background" } & Background)
  /** A scheduled job or a wake-up has come due, which ends it unless it recurs. */
  | { kind: "work_fired"; id: string }
  /** An agent or other work is over. With no id, all of one kind is: what `runs`, what is `scheduled`, or both. */
  | { kind: "work_ended"; id?: string; only?: "runs" | "scheduled"; exitCode?: number }
  | ({ kind: "usage" } & Usage)
  | Compacted
  | { kind: "link"; link: Link }
  /** The work goes on in an empty context, with no summary. */
  | { kind: "cleared" }
  /** Every row from the position `to` up to this one was taken back. */
  | { kind: "rewind"; to: number };

/** One thing that happened in a session, in no host's terms. Texts are raw: whoever keeps or shows one redacts it. */
export type Entry = Said | Fact;

/** Receives entries in the order that they happened. */
export type Emit = (entry: Entry) => void;

const SPEAKERS = ["user", "assistant", "tool_call", "tool_result", "context", "summary", "opaque"];

/** Whether an entry is a text, and not a fact. */
export function isSaid(entry: Entry): entry is Said {
  return SPEAKERS.includes(entry.kind);
}
