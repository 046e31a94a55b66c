import type { Entry } from "../model/entry.ts";
import type { Handoff, TouchedFile } from "../model/handoff.ts";
import { isBrief } from "../model/markup.ts";
import { scrubWithin } from "../text/redact.ts";
import { checkOf, outdatePasses, rewroteFiles, type Run, withCheck } from "./checks.ts";
import { Conversation } from "./conversation.ts";
import { addSample } from "./trend.ts";
import { changeTodo, changeWork, type Memo, noteDelegate, openTodos } from "./work.ts";

const WORKTREE = /^.*\/(?:\.\w+\/worktrees(?:\/[0-9a-f]{4}(?=\/))?|\.worktrees)\/[^/]+/;

/** Folds entries into a handoff. Every text is redacted on its way in. */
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

  /** Applies the next entry, from the row at a position. */
  apply(entry: Entry, at: number): void {
    if ("copy" in entry) return;
    const { handoff } = this;
    const conversation = this.#conversation;
    switch (entry.kind) {
      case "place":
        this.#move(entry);
        break;
      case "user":
        return conversation.request(entry, at);
      case "assistant":
        return conversation.reply(entry);
      case "turn":
        return conversation.turn(entry);
      case "question":
      case "question_closed":
        return conversation.question(entry);
      case "denied":
      case "allowed":
        return conversation.decide(entry);
      case "plan":
        return conversation.plan(entry);
      case "tool_call":
        this.#count(entry.tool);
        return conversation.call();
      case "file":
        this.#touch(entry.path, entry.action);
        break;
      case "agent_file":
        this.addAgentFile(entry.path, ++handoff.steps);
        break;
      case "command":
        return this.#ran(entry);
      case "todos":
        handoff.todos = openTodos(entry.todos);
        break;
      case "todo":
        changeTodo(handoff, this.memo, entry.todo);
        break;
      case "agent":
      case "agent_resumed":
        return changeWork(handoff, this.memo, entry);
      case "agent_transcript":
        return noteDelegate(this.memo, { ...entry, at });
      case "background":
        this.#ran({ command: entry.command, exitCode: null, output: "" });
        return changeWork(handoff, this.memo, entry);
      case "work_ended": {
        const { exitCode } = entry;
        const command = handoff.background.find(({ id }) => id === entry.id)?.command;
        if (command && exitCode !== undefined) this.#ran({ command, exitCode, output: "" });
        return changeWork(handoff, this.memo, entry);
      }
      case "usage":
        if (entry.tokens !== handoff.tokens) addSample(handoff.trend, entry.tokens);
        handoff.tokens = entry.tokens;
        if (entry.model && entry.model !== handoff.model) handoff.model = scrubWithin(entry.model, 200);
        handoff.window = entry.window ?? handoff.window;
        break;
      case "compaction":
        handoff.compactions.push({
          trigger: entry.trigger,
          tokens_before: entry.tokensBefore ?? handoff.tokens,
          model: handoff.model,
          sample: handoff.trend.samples,
          restored: false,
          id: scrubWithin(entry.id, 80),
          from: (entry.keeps ?? []).reduce((oldest, kept) => Math.min(oldest, kept), at),
          at,
          step: handoff.steps,
        });
        handoff.tokens = null;
        break;
      case "context": {
        const latest = handoff.compactions.at(-1);
        if (latest && entry.hook && isBrief(entry.text)) latest.restored = true;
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

  #move(place: Extract<Entry, { kind: "place" }>): void {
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
