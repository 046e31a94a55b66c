import type { Event } from "../model/event.ts";
import type { Handoff, TouchedFile } from "../model/handoff.ts";
import { clipEnd } from "../text/clip.ts";
import { oneLine } from "../text/plain.ts";
import { scrub, scrubWithin } from "../text/redact.ts";
import { checkOf, outdatePasses, withCheck } from "./checks.ts";
import { closingQuestion, notesOf } from "./replies.ts";
import { recordRequest } from "./requests.ts";
import { addSample } from "./trend.ts";
import { changeTodo, changeWork, type Memo, openTodos } from "./work.ts";

const LONGEST_REPLY = 3000;
const LONGEST_PLAN = 6000;
const MOST_DENIED = 8;
const WORKTREE = /^.*\/(?:\.codex\/worktrees\/[^/]+|\.claude\/worktrees|\.worktrees)\/[^/]+/;
/** Events that read the latest reply, or add to what waits after it. */
const AFTER_REPLY = new Set<Event["kind"]>(["request", "question", "question_closed", "denied", "plan"]);
const PLAN = "the plan ";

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
    turn: { state: "ended", first: 0, step: 0, reply: "" },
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
  /** The newest reply, still raw: most are replaced by the next before anyone needs them. */
  #latest?: { text: string; final: boolean };

  constructor(
    readonly handoff: Handoff,
    readonly memo: Memo = { closedTodos: [], endedAgents: [], delegates: [] },
  ) {}

  /** Applies the next event. */
  apply(event: Event): void {
    const { handoff } = this;
    if (AFTER_REPLY.has(event.kind)) this.settle();
    switch (event.kind) {
      case "place":
        this.#move(event);
        break;
      case "request":
        if (event.via === "prompt") this.#closePlan();
        recordRequest(handoff, event);
        break;
      case "reply":
        this.#reply(event.text, event.final);
        break;
      case "turn":
        this.#changeTurn(event.change);
        break;
      case "call":
        this.#call(event.tool);
        break;
      case "file":
        this.#touch(event.path, event.action);
        break;
      case "agent_file":
        this.addAgentFile(event.path, ++handoff.steps);
        break;
      case "command": {
        const check = checkOf(event, handoff.steps + 1);
        if (!check) break;
        handoff.steps++;
        handoff.checks = withCheck(handoff.checks, check);
        break;
      }
      case "todos":
        handoff.todos = openTodos(event.todos);
        break;
      case "todo":
        changeTodo(handoff, this.memo, event.todo);
        break;
      case "question":
        handoff.waiting.push({ kind: "question", text: scrubWithin(event.text, 1000) });
        break;
      case "question_closed":
        this.#stopWaiting("question");
        break;
      case "denied":
      case "allowed":
        this.#decide(event.action, event.kind === "denied");
        break;
      case "plan":
        this.#plan(event);
        break;
      case "agent":
      case "agent_resumed":
      case "agent_transcript":
      case "background":
      case "work_ended":
        changeWork(handoff, this.memo, event);
        break;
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
    handoff.worktree = WORKTREE.exec(handoff.cwd ?? "")?.[0] ?? null;
  }

  #stopWaiting(kind: Handoff["waiting"][number]["kind"]): void {
    const { handoff } = this;
    if (handoff.waiting.length > 0) handoff.waiting = handoff.waiting.filter((entry) => entry.kind !== kind);
  }

  /** Brings the handoff fully up to date. Call it before the handoff is read. */
  settle(): void {
    const { handoff } = this;
    if (!this.#latest) return;
    handoff.turn.reply = scrubWithin(this.#latest.text, LONGEST_REPLY).trim();
    const question = this.#latest.final ? closingQuestion(handoff.turn.reply) : undefined;
    if (question) handoff.waiting.push({ kind: "question", text: question });
    this.#latest = undefined;
  }

  #reply(text: string, final: boolean): void {
    const { handoff, handoff: { turn } } = this;
    const notes = notesOf(text);
    this.#dropQuestions();
    // A draft talks about the session: it is no answer to come back to.
    if (notes) handoff.notes = notes;
    else this.#latest = { text, final };
    if (final) turn.state = turn.state === "working" || turn.state === "replied" ? "replied" : "ended";
  }

  #dropQuestions(): void {
    if (this.#latest) this.#latest.final = false;
    this.#stopWaiting("question");
  }

  #changeTurn(change: "ended" | "interrupted" | "woken"): void {
    const { turn } = this.handoff;
    if (change === "woken") turn.state = turn.state === "working" ? "working" : "ended";
    else if (turn.state !== "interrupted") turn.state = change;
    if (turn.state === "ended") this.#closePlan();
  }

  #call(tool: string): void {
    const { turn, tools } = this.handoff;
    if (turn.state === "replied" || turn.state === "ended") this.#dropQuestions();
    turn.state = turn.state === "working" || turn.state === "replied" ? "working" : "resumed";
    const used = tools.find(({ name }) => name === tool);
    if (used) used.calls++;
    else if (tools.length < 500) tools.push({ name: scrubWithin(tool, 200), calls: 1 });
  }

  #touch(rawPath: string, action: TouchedFile["action"]): void {
    const { handoff } = this;
    const step = ++handoff.steps;
    if (action !== "read") outdatePasses(handoff.checks, step);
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

  #decide(rawAction: string, denied: boolean): void {
    const { handoff } = this;
    if (!denied && handoff.denied.length === 0) return;
    const action = clipEnd(oneLine(scrubWithin(rawAction, 1000)), 200);
    handoff.denied = handoff.denied.filter((other) => other !== action);
    handoff.waiting = handoff.waiting.filter(({ kind, text }) => kind !== "denied" || text !== action);
    if (!denied) return;
    handoff.denied = [...handoff.denied, action].slice(-MOST_DENIED);
    handoff.waiting.push({ kind: "denied", text: action });
  }

  #plan({ change, text: raw, path }: Extract<Event, { kind: "plan" }>): void {
    const { handoff } = this;
    const text = scrubWithin(raw, LONGEST_PLAN).trim();
    const title = clipEnd(oneLine(text.split("\n", 1)[0]?.replace(/^#+/, "") ?? ""), 200);
    this.#stopWaiting("plan");
    handoff.waiting = handoff.waiting.filter(({ text }) => !text.startsWith(PLAN));
    if (change === "approved") {
      handoff.plan = { title, text, path: path ? scrub(path) : null, state: "in_progress" };
      if (handoff.turn.state !== "working") {
        handoff.turn = { state: "working", first: handoff.requests.length, step: handoff.steps, reply: "" };
      }
      return;
    }
    if (handoff.plan) handoff.plan.state = "superseded";
    if (change === "proposed") handoff.waiting.push({ kind: "plan", text: title });
    else handoff.waiting.push({ kind: "denied", text: `${PLAN}"${title}"` });
  }

  #closePlan(): void {
    if (this.handoff.plan?.state === "in_progress") this.handoff.plan.state = "turn_ended";
  }
}
