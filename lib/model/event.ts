import type { Compaction, Request, TouchedFile } from "./handoff.ts";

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

/** What happened in a session, in no host's terms. Texts are raw: the recorder redacts and clips them. */
export type Event =
  | { kind: "place"; cwd?: string; branch?: string; worktree?: string; model?: string }
  | ({ kind: "request" } & Request)
  /** `final` is false when the host says that more work follows. */
  | { kind: "reply"; text: string; final: boolean }
  /** `woken` is a turn that a notification starts, with no request. */
  | { kind: "turn"; change: "ended" | "interrupted" | "failed" | "woken" }
  | { kind: "call"; tool: string }
  | { kind: "file"; path: string; action: TouchedFile["action"] }
  | { kind: "command"; command: string; exitCode: number | null; output: string }
  | { kind: "todos"; todos: TodoChange[] }
  | { kind: "todo"; todo: TodoChange }
  | { kind: "question"; text: string }
  | { kind: "question_closed" }
  | { kind: "denied" | "allowed"; action: string }
  | { kind: "plan"; change: "proposed" | "approved" | "rejected"; text: string; path?: string }
  | { kind: "agent"; callId: string; description?: string; id?: string }
  | { kind: "agent_resumed"; id: string }
  | { kind: "agent_file"; path: string }
  /** A subagent has a transcript of its own, found by `key`; `id` is how `work_ended` will name it. */
  | { kind: "agent_transcript"; id: string; key: string }
  | { kind: "background"; id: string; command: string }
  /** An agent or a background command is over; with no id, all are. */
  | { kind: "work_ended"; id?: string; exitCode?: number }
  | ({ kind: "usage" } & Usage)
  /** `from` is the offset of the oldest line that the new history still needs. */
  | { kind: "compaction"; trigger: Compaction["trigger"]; tokensBefore?: number; from: number }
  | { kind: "brief" }
  /** Every line from the offset `to` up to this one was taken back. */
  | { kind: "rewind"; to: number };

/** Receives events in the order that they happened. */
export type Emit = (event: Event) => void;
