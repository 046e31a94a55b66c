import type { Handoff } from "../model/handoff.ts";
import { nextTurn } from "./turn.ts";

/** The handoff of a session in which nothing has happened yet. */
export function emptyHandoff(session: Pick<Handoff, "host" | "session_id" | "transcript_path">): Handoff {
  return {
    version: 1,
    ...session,
    cwd: null,
    work_directory: null,
    branch: null,
    worktree: null,
    model: null,
    window: null,
    tokens: null,
    request_count: 0,
    pins: [],
    goal: null,
    files: [],
    agent_files: [],
    agent_effects: [],
    commands: [],
    skills: [],
    images: [],
    todos: [],
    agents: [],
    background: [],
    checks: [],
    waiting: [],
    denied: [],
    plan: null,
    notes: { decided: "", constraints: "", blockers: "" },
    turn: nextTurn({ request_count: 0, steps: 0 }, "ended"),
    tools: [],
    turn_at: 0,
    cleared_at: 0,
    steps: 0,
    changed_step: 0,
    compactions: [],
    trend: { points: [], stride: 1, samples: 0 },
    skipped_lines: 0,
    story: [],
  };
}
