import type { Event } from "../model/event.ts";
import type { Handoff, TouchedFile } from "../model/handoff.ts";
import { scrubWithin } from "../text/redact.ts";
import { checkOf, outdatePasses, rewroteFiles, type Run, withCheck } from "./checks.ts";
import { Conversation, nextTurn } from "./conversation.ts";
import { addSample } from "./trend.ts";
import { changeTodo, changeWork, type Memo, openTodos } from "./work.ts";

const WORKTREE = /^.*\/(?:\.codex\/worktrees\/[^/]+|\.claude\/worktrees|\.worktrees)\/[^/]+/;

/** The handoff of a session in which nothing has happened yet. */
export function emptyHandoff(session: Pick<Handoff, "host" | "session_id" | "transcript_path">): Handoff {
  return {
    version: 1,
    ...session,
    cwd: null,
    branch: null,
    worktree: null,
    model: null,
    window: null,
    tokens: null,
    requests: [],
    pins: [],
    files: [],
    agent_files: [],
    todos: [],
    agents: [],
    background: [],
    checks: [],
    waiting: [],
    denied: [],
    plan: null,
    notes: { decided: "", constraints: "", blockers: "" },
    turn: nextTurn({ requests: [], steps: 0 }, "ended"),
    tools: [],
    steps: 0,
    compactions: [],
    trend: { points: [], stride: 1, samples: 0 },
    skipped_lines: 0,
  };
}

/** Folds events into a handoff. Every text is redacted on its way in. */
export class Recorder {
  #files?: Map<string, TouchedFile>;
  #agentFiles?: Set<string>;
  readonly #conversation: Conversation;

  constructor(
    readonly handoff: Handoff,
    readonly memo: Memo = { closedTodos: [], endedAgents: [], delegates: [] },
  ) {
    this.#conversation = new Conversation(handoff);
  }

  /** Applies the next event. */
  apply(event: Event): void {
    const { handoff } = this;
    const conversation = this.#conversation;
    switch (event.kind) {
      case "place":
        this.#move(event);
        break;
      case "request":
        return conversation.request(event);
      case "reply":
        return conversation.reply(event);
      case "turn":
        return conversation.turn(event);
      case "question":
      case "question_closed":
        return conversation.question(event);
      case "denied":
      case "allowed":
        return conversation.decide(event);
      case "plan":
        return conversation.plan(event);
      case "call":
        this.#count(event.tool);
        return conversation.call();
      case "file":
        this.#touch(event.path, event.action);
        break;
      case "agent_file":
        this.addAgentFile(event.path, ++handoff.steps);
        break;
      case "command":
        return this.#ran(event);
      case "todos":
        handoff.todos = openTodos(event.todos);
        break;
      case "todo":
        changeTodo(handoff, this.memo, event.todo);
        break;
      case "agent":
      case "agent_resumed":
      case "agent_transcript":
        return changeWork(handoff, this.memo, event);
      case "background":
        this.#ran({ command: event.command, exitCode: null, output: "" });
        return changeWork(handoff, this.memo, event);
      case "work_ended": {
        const { exitCode } = event;
        const command = handoff.background.find(({ id }) => id === event.id)?.command;
        if (command && exitCode !== undefined) this.#ran({ command, exitCode, output: "" });
        return changeWork(handoff, this.memo, event);
      }
      case "usage":
        if (event.tokens !== handoff.tokens) addSample(handoff.trend, event.tokens);
        handoff.tokens = event.tokens;
        if (event.model && event.model !== handoff.model) handoff.model = scrubWithin(event.model, 200);
        handoff.window = event.window ?? handoff.window;
        break;
      case "compaction":
        handoff.compactions.push({
          trigger: event.trigger,
          tokens_before: event.tokensBefore ?? handoff.tokens,
          model: handoff.model,
          sample: handoff.trend.samples,
          restored: false,
        });
        handoff.tokens = null;
        break;
      case "brief": {
        const latest = handoff.compactions.at(-1);
        if (latest) latest.restored = true;
      }
    }
  }

  /** Notes a file that a subagent had changed by some step. */
  addAgentFile(rawPath: string, step: number): void {
    const path = scrubWithin(rawPath, 4096);
    this.#agentFiles ??= new Set(this.handoff.agent_files);
    if (!this.#agentFiles.has(path)) this.handoff.agent_files.push(path);
    this.#agentFiles.add(path);
    outdatePasses(this.handoff.checks, step);
  }

  #move(place: Extract<Event, { kind: "place" }>): void {
    const { handoff, handoff: { cwd } } = this;
    for (const key of ["cwd", "branch", "worktree", "model"] as const) {
      const value = place[key];
      if (value !== undefined && value !== handoff[key]) handoff[key] = scrubWithin(value, 4096) || null;
    }
    if (handoff.cwd === cwd || `${handoff.cwd}/`.startsWith(`${handoff.worktree}/`)) return;
    const root = WORKTREE.exec(handoff.cwd ?? "")?.[0] ?? null;
    // A worktree is often named after its branch, slashes and all.
    const named = root && handoff.branch && `${root.slice(0, root.lastIndexOf("/"))}/${handoff.branch}`;
    handoff.worktree = named && `${handoff.cwd}/`.startsWith(`${named}/`) ? named : root;
  }

  /** Brings the handoff fully up to date. Call it before the handoff is read. */
  settle(): void {
    this.#conversation.settle();
  }

  #ran(run: Run): void {
    const { handoff } = this;
    if (rewroteFiles(run)) outdatePasses(handoff.checks, ++handoff.steps);
    const check = checkOf(run, handoff.steps + 1);
    if (!check) return;
    handoff.steps++;
    handoff.checks = withCheck(handoff.checks, check);
  }

  #count(tool: string): void {
    const { tools } = this.handoff;
    const used = tools.find(({ name }) => name === tool);
    if (used) used.calls++;
    else if (tools.length < 500) tools.push({ name: scrubWithin(tool, 200), calls: 1 });
  }

  #touch(rawPath: string, action: TouchedFile["action"]): void {
    const { handoff } = this;
    const step = ++handoff.steps;
    if (action !== "read") {
      outdatePasses(handoff.checks, step);
      this.#conversation.change();
    }
    this.#files ??= new Map(handoff.files.map((file) => [file.path, file]));
    // A path that is on record has been scrubbed already.
    const path = this.#files.has(rawPath) ? rawPath : scrubWithin(rawPath, 4096);
    const file = this.#files.get(path);
    if (!file) {
      const added = { path, action, step };
      this.#files.set(path, added);
      handoff.files.push(added);
    } else if (action !== "read" || file.action === "read") {
      file.step = step;
      if (!(file.action === "created" && action === "edited")) file.action = action;
    }
  }
}
