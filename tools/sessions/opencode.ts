import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { databaseIn, saveSession } from "./opencode_database.ts";
import { seeded } from "./random.ts";
import {
  type CompactOptions,
  type EditOptions,
  type Row,
  type RunOptions,
  Session,
  type SessionOptions,
  type Todos,
} from "./session.ts";

/** What sets one OpenCode session apart. */
export interface OpenCodeOptions extends SessionOptions {
  /** Default: 2. */
  version?: 1 | 2;
  /** The session whose subagent it is. */
  parent?: string;
}

/** How a call has gone. With no `status` it has completed, and `text` is its output and not its error. */
export interface ToolState {
  text?: string;
  status?: "running" | "error";
  metadata?: Row;
  /** The type of its error, in version 2. */
  error?: string;
}

/** A session as OpenCode 1.19.5 or 2.2.5 keeps it. Its `text` is its export, and `saveIn` fills a database. */
export class OpenCodeSession extends Session {
  readonly host = "opencode";
  readonly version: 1 | 2;
  readonly info: Row;
  messages: Row[] = [];
  /** The id of the latest message. */
  last = "";
  /** For each turn, how many messages came before it. */
  readonly #turns: number[] = [];

  constructor(
    { version = 2, parent, id = `ses_${randomBytes(13).toString("hex")}`, ...options }: OpenCodeOptions,
  ) {
    super({ ...options, id });
    this.version = version;
    const place = version === 1 ? { directory: this.cwd } : { location: { directory: this.cwd } };
    this.info = { id, parentID: parent, title: "A session", ...place, time: { created: this.#time() } };
  }

  /** Adds a message: `fields` are those of version 2, or of version 1's `info`. */
  message(fields: Row, parts: Row[] = []): this {
    const id = this.last = `msg_${`${++this.rows}`.padStart(12, "0")}${this.random.hex(14)}`;
    const time = { created: this.#time(), ...fields.finish !== undefined && { completed: this.#time() + 1 } };
    this.messages.push(
      this.version === 1 ? { info: { id, time, ...fields }, parts } : { id, time, ...fields },
    );
    this.bytes += JSON.stringify(this.messages.at(-1)).length;
    return this;
  }

  /** Adds one step of the agent's. With no `finish` it is still under way. */
  step(blocks: Row[], fields: Row = { finish: "tool-calls" }): this {
    const model = this.options.model ?? "gpt-5.5";
    const tokens = { input: this.tokens, output: 0, reasoning: 0, cache: { read: 0, write: 0 } };
    return this.version === 1
      ? this.message(
        { role: "assistant", modelID: model, path: { cwd: this.cwd }, tokens, ...fields },
        blocks,
      )
      : this.message({ type: "assistant", model: { id: model }, content: blocks, tokens, ...fields });
  }

  /** The block of a call. */
  toolBlock(name: string, input: Row, { text = "Done.", status, metadata = {}, error }: ToolState = {}): Row {
    const id = `call_${this.random.hex(24)}`;
    const state = { status: status ?? "completed", input, metadata };
    if (this.version === 1) {
      return {
        type: "tool",
        callID: id,
        tool: name,
        state: { ...state, [status ? "error" : "output"]: text },
      };
    }
    const outcome = status
      ? { error: { type: error ?? "tool.execution", message: text } }
      : { content: [{ type: "text", text }] };
    return { type: "tool", id, name, state: { ...state, ...outcome } };
  }

  /** A step with one call. */
  tool(name: string, input: Row, state: ToolState = {}): this {
    return this.step([this.toolBlock(name, input, state)], state.status === "running" ? {} : undefined);
  }

  /** A message of the host's or a plugin's. */
  notice(text: string, metadata?: Row): this {
    return this.version === 1
      ? this.message({ role: "user" }, [{ type: "text", text, synthetic: true, metadata }])
      : this.message({ type: "synthetic", text, metadata });
  }

  user(text: string): this {
    this.#turns.push(this.messages.length);
    return this.#typed(text);
  }

  /** Version 1 stores it at once, while the step before it is still under way. */
  midTurn(text: string): this {
    const { time } = this.messages.at(-1)?.info as { time: Row } ?? {};
    if (time?.completed) time.completed = this.#time() + 2000;
    return this.#typed(text);
  }

  #typed(text: string): this {
    return this.version === 1
      ? this.message({ role: "user" }, [{ type: "text", text }])
      : this.message({ type: "user", text });
  }

  say(text: string): this {
    return this.step([{ type: "text", text }, this.toolBlock("glob", {})]);
  }

  reply(text: string): this {
    this.lastReply = text;
    this.step([{ type: "text", text }], { finish: "stop" });
    return this.version === 1 ? this : this.message({ type: "idle", outcome: "succeeded" });
  }

  read(path: string, content = "export {};\n"): this {
    return this.tool("read", this.#target(path), { text: content });
  }

  edit(path: string, { fails, creates, content = "export const ready = true;" }: EditOptions = {}): this {
    const made = this.version === 1
      ? { metadata: { exists: false } }
      : { text: `Created file successfully: ${path}` };
    const state: ToolState = fails
      ? { status: "error", text: "Could not find oldString" }
      : creates
      ? made
      : {};
    return this.tool(creates ? "write" : "edit", { ...this.#target(path), content }, state);
  }

  run(command: string, { exitCode = 0, output = "" }: RunOptions = {}): this {
    const state = { text: output || "(no output)", metadata: { exit: exitCode } };
    return this.tool(this.version === 1 ? "bash" : "shell", { command }, state);
  }

  todos(list: Todos): this {
    return this.tool("todowrite", {
      todos: Object.entries(list).map(([content, status]) => ({ content, status })),
    });
  }

  agent(description: string): this {
    const id = this.agentId(description);
    return this.version === 1
      ? this.tool("task", { description }, { metadata: { sessionId: id, background: true } })
      : this.tool("subagent", { description }, { metadata: { sessionID: id, status: "running" } });
  }

  agentDone(description: string, report = "Done."): this {
    const id = this.agentId(description);
    return this.version === 1
      ? this.notice(`<task id="${id}" state="completed">\n<task_result>\n${report}\n</task_result>\n</task>`)
      : this.notice(`<subagent sessionID="${id}" state="completed">\n${report}\n</subagent>`, {
        source: "subagent",
        childID: id,
      });
  }

  agentId(description: string): string {
    return `ses_${seeded(this.id + description).hex(26)}`;
  }

  usage(tokens: number): this {
    this.tokens = tokens;
    return this.tool("glob", {});
  }

  /** `keeps` is the id of the tail's first message. By default there is no tail. */
  compact(summary: string, { trigger = "auto", keeps }: CompactOptions & { keeps?: string } = {}): this {
    if (this.version === 1) {
      this.message({ role: "user" }, [{
        type: "compaction",
        auto: trigger === "auto",
        tail_start_id: keeps,
      }]);
      this.step([{ type: "text", text: summary }], {
        parentID: this.last,
        mode: "compaction",
        summary: true,
        finish: "stop",
      });
    } else {
      this.message({
        type: "compaction",
        status: "completed",
        reason: trigger,
        summary,
        metadata: { keepID: keeps },
      });
    }
    this.resetContext(summary);
    return this;
  }

  hookContext(text: string): this {
    return this.notice(text, { source: "prep-compact" });
  }

  /** A revert, once the next prompt has made it final. */
  rewind(turns = 1): this {
    this.messages.splice(this.#turns.splice(-turns)[0] ?? 0);
    return this;
  }

  override text(): string {
    return `${JSON.stringify({ info: this.info, messages: this.messages }, null, 2)}\n`;
  }

  /** The rows that a reader gets. */
  readRows(): Row[] {
    return [{ type: "opencode", session: this.info }, ...this.messages];
  }

  /** Where an export of it might be. */
  pathIn(home: string): string {
    return join(home, `${this.id}.json`);
  }

  /** Brings it up to date in the database under a home folder, and returns the database's path. */
  override saveIn(home: string): string {
    saveSession(databaseIn(home), this);
    return databaseIn(home);
  }

  protected eventFields(): Row {
    return { version: this.version };
  }

  #time(): number {
    return Date.parse(this.now());
  }

  #target(path: string): Row {
    return this.version === 1 ? { filePath: this.absolute(path) } : { path };
  }
}

/** Starts an OpenCode session: `opencode({ version: 1 }).user("fix it").edit("a.ts", { fails: true })`. */
export function opencode(options: OpenCodeOptions = {}): OpenCodeSession {
  return new OpenCodeSession(options);
}
