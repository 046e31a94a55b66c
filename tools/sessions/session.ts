import { Buffer } from "node:buffer";
import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, posix, win32 } from "node:path";
import { isRooted, isWindowsPath } from "../../lib/text/paths.ts";
import { type Random, seeded } from "./random.ts";

/** A JSON object: a row, or a part of one. */
export type Row = Record<string, unknown>;

/** Todo texts with their states, in order. */
export type Todos = Record<string, "pending" | "in_progress" | "completed">;

/** What sets one session apart. */
export interface SessionOptions {
  /** Default: a random UUID. The same id and steps give the same bytes. */
  id?: string;
  /** Default: `/home/dev/shop`. */
  cwd?: string;
  /** Default: `main`. */
  branch?: string;
  model?: string;
  /** The context grows with each message. By default only `usage` and `compact` change it. */
  grows?: boolean;
  /** `flush` forgets what it returns, so memory stays flat and `text` has only the rest. */
  streamed?: boolean;
}

/** How an edit goes. */
export interface EditOptions {
  fails?: boolean;
  creates?: boolean;
  /** The new text. */
  content?: string;
}

/** How a command ends. Default: exit code 0 and no output. */
export interface RunOptions {
  exitCode?: number;
  output?: string;
}

/** How a compaction comes about. */
export interface CompactOptions {
  /** Default: `auto`. Codex does not record it. */
  trigger?: "auto" | "manual";
}

const START = Date.UTC(2027, 0, 4, 9);
const FRESH_CONTEXT = 20_000;

/** A made-up transcript, built one step at a time. Relative paths are taken from the session's folder. */
export abstract class Session {
  abstract readonly host: "claude" | "codex" | "pi" | "opencode";
  readonly id: string;
  cwd: string;
  branch: string;
  /** The size of the context that the next reply reports. */
  tokens = FRESH_CONTEXT;
  /** The size of the transcript so far. */
  bytes = 0;
  protected readonly options: SessionOptions;
  protected readonly random: Random;
  protected rows = 0;
  protected lastReply = "";
  #lines: string[] = [];
  #flushed = 0;

  constructor(options: SessionOptions, seed?: string) {
    this.options = options;
    this.id = options.id ?? randomUUID();
    this.cwd = options.cwd ?? "/home/dev/shop";
    this.branch = options.branch ?? "main";
    this.random = seeded(seed ?? this.id);
  }

  /** The user starts a turn. */
  abstract user(text: string): this;
  /** The user types while the agent works. */
  abstract midTurn(text: string): this;
  /** The agent says something and goes on working. */
  abstract say(text: string): this;
  /** The agent ends its turn. */
  abstract reply(text: string): this;
  /** The agent reads a file. */
  abstract read(path: string, content?: string): this;
  /** The agent changes a file. */
  abstract edit(path: string, options?: EditOptions): this;
  /** The agent runs a shell command. */
  abstract run(command: string, options?: RunOptions): this;
  /** The agent replaces its todo list. */
  abstract todos(todos: Todos): this;
  /** The agent launches a subagent in the background. */
  abstract agent(description: string): this;
  /** The subagent with this description ends. */
  abstract agentDone(description: string): this;
  /** The name by which the host's tools know the subagent with this description. */
  abstract agentId(description: string): string;
  /** The host reports this context size, now and in later replies. */
  abstract usage(tokens: number): this;
  /** The host compacts. */
  abstract compact(summary: string, options?: CompactOptions): this;
  /** A SessionStart hook adds text to the context. */
  abstract hookContext(text: string): this;
  /** The user takes back the latest turns, one by default. */
  abstract rewind(turns?: number): this;
  /** Where the host keeps this transcript under a home folder. */
  abstract pathIn(home: string): string;
  /** The fields that the host adds to the payload of one hook event. */
  protected abstract eventFields(event: string): Row;

  /** Adds a row exactly as given; a string is the line itself. */
  raw(row: Row | string): this {
    const line = `${typeof row === "string" ? row : JSON.stringify(row)}\n`;
    this.#lines.push(line);
    this.bytes += Buffer.byteLength(line);
    this.rows++;
    return this;
  }

  /** The whole transcript. */
  text(): string {
    return this.#lines.join("");
  }

  /** The lines added since the last flush. */
  flush(): string {
    const fresh = this.#lines.slice(this.#flushed).join("");
    if (this.options.streamed) this.#lines = [];
    this.#flushed = this.#lines.length;
    return fresh;
  }

  /** Appends what `flush` returns to the transcript under a home folder, and returns its path. */
  saveIn(home: string): string {
    const path = this.pathIn(home);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, this.flush(), { flag: "a" });
    return path;
  }

  /** What the host sends to a hook. SessionStart defaults to the source `compact`. */
  payload(event: string, path: string, extra: Row = {}): Row {
    const shared: Record<string, Row> = {
      SessionStart: { source: "compact" },
      UserPromptSubmit: { prompt: "Carry on." },
      Stop: { stop_hook_active: false, last_assistant_message: this.lastReply },
      PreCompact: { trigger: "auto" },
      PostCompact: { trigger: "auto" },
    };
    return {
      session_id: this.id,
      transcript_path: path,
      cwd: this.cwd,
      hook_event_name: event,
      ...shared[event],
      ...this.eventFields(event),
      ...extra,
    };
  }

  protected now(): string {
    return new Date(START + this.rows * 1500).toISOString();
  }

  protected absolute(path: string): string {
    if (!isWindowsPath(this.cwd)) return posix.resolve(this.cwd, path);
    return isRooted(path) ? path : win32.join(this.cwd, path);
  }

  /** Counts text that enters the context. */
  protected consume(text: string): void {
    if (this.options.grows) this.tokens += Math.ceil(text.length / 4);
  }

  protected resetContext(summary: string): void {
    this.tokens = FRESH_CONTEXT;
    this.consume(summary);
  }
}
