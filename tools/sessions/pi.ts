import { join } from "node:path";
import {
  type EditOptions,
  type Row,
  type RunOptions,
  Session,
  type SessionOptions,
  type Todos,
} from "./session.ts";

/** A session as pi 1.12.0 writes it, with the `todo` and `subagent` extensions that come with it. */
export class PiSession extends Session {
  readonly host = "pi";
  /** The id of the row that the next one follows. */
  leaf: string | null = null;
  /** The id of the latest tool call. */
  lastCall = "";
  /** For each turn on this branch, the row before it. */
  readonly #turns: (string | null)[] = [];
  readonly #agents = new Map<string, string>();

  constructor(options: SessionOptions) {
    super(options);
    this.raw({ type: "session", version: 3, id: this.id, timestamp: this.now(), cwd: this.cwd });
  }

  /** Adds a row to the tree. */
  row(type: string, fields: Row): this {
    const [parentId, id] = [this.leaf, this.leaf = this.random.hex(8)];
    return this.raw({ type, id, parentId, timestamp: this.now(), ...fields });
  }

  /** Adds a message of some role. */
  message(role: string, fields: Row): this {
    this.consume(JSON.stringify(fields.content ?? ""));
    return this.row("message", { message: { role, timestamp: Date.parse(this.now()), ...fields } });
  }

  /** Adds a reply of some blocks. */
  assistant(content: Row[], stopReason: string): this {
    const usage = { input: this.tokens, output: 0, cacheRead: 0, cacheWrite: 0, totalTokens: this.tokens };
    return this.message("assistant", { content, model: this.options.model ?? "gpt-5.5", usage, stopReason });
  }

  /** The agent calls a tool; no result has come yet. */
  call(name: string, input: Row, before: Row[] = []): this {
    this.lastCall = `call_${this.random.hex(24)}`;
    return this.assistant(
      [...before, { type: "toolCall", id: this.lastCall, name, arguments: input }],
      "toolUse",
    );
  }

  /** The result of the latest call. */
  result(toolName: string, text: string, fields: Row = {}): this {
    const content = [{ type: "text", text }];
    return this.message("toolResult", {
      toolCallId: this.lastCall,
      toolName,
      content,
      isError: false,
      ...fields,
    });
  }

  user(text: string): this {
    this.#turns.push(this.leaf);
    return this.message("user", { content: [{ type: "text", text }] });
  }

  midTurn(text: string): this {
    return this.message("user", {
      content: [{ type: "text", text }],
      timestamp: Date.parse(this.now()) - 2000,
    });
  }

  say(text: string): this {
    return this.call("ls", {}, [{ type: "text", text }]).result("ls", "(empty directory)");
  }

  reply(text: string): this {
    this.lastReply = text;
    return this.assistant([{ type: "text", text }], "stop");
  }

  read(path: string, content = "export {};\n"): this {
    return this.call("read", { path }).result("read", content);
  }

  edit(path: string, { fails, creates, content = "export const ready = true;" }: EditOptions = {}): this {
    const name = creates ? "write" : "edit";
    this.call(
      name,
      creates ? { path, content } : { path, edits: [{ oldText: "export {};", newText: content }] },
    );
    return fails
      ? this.result(name, `Could not find the exact text in ${path}.`, { isError: true })
      : this.result(name, `Successfully wrote to ${path}`);
  }

  run(command: string, { exitCode = 0, output = "" }: RunOptions = {}): this {
    const text = (output || "(no output)") + (exitCode ? `\n\nCommand exited with code ${exitCode}` : "");
    return this.call("bash", { command }).result("bash", text, { isError: exitCode !== 0 });
  }

  todos(list: Todos): this {
    const todos = Object.entries(list).map(([text, status], id) => ({
      id,
      text,
      done: status === "completed",
    }));
    return this.call("todo", { action: "list" }).result("todo", "Listed.", { details: { todos } });
  }

  /** pi waits for a subagent, so one runs only until the turn ends. */
  agent(description: string): this {
    this.#agents.set(description, this.call("subagent", { agent: "worker", task: description }).lastCall);
    return this;
  }

  agentDone(description: string): this {
    return this.result("subagent", "Done.", {
      toolCallId: this.agentId(description),
      details: { results: [{}] },
    });
  }

  agentId(description: string): string {
    return this.#agents.get(description) ?? "";
  }

  usage(tokens: number): this {
    this.tokens = tokens;
    return this.call("ls", {});
  }

  /** By default no tail is kept. */
  compact(summary: string, { keeps }: { trigger?: string; keeps?: string } = {}): this {
    const tokensBefore = this.tokens;
    this.resetContext(summary);
    return this.row("compaction", { summary, firstKeptEntryId: keeps ?? "none", tokensBefore });
  }

  hookContext(content: string): this {
    return this.row("custom_message", { customType: "prep-compact", content, display: false });
  }

  rewind(turns = 1): this {
    this.leaf = this.#turns.splice(-turns)[0] ?? null;
    return this;
  }

  pathIn(home: string): string {
    const project = `--${this.cwd.slice(1).replaceAll("/", "-")}--`;
    return join(home, ".pi/agent/sessions", project, `2027-01-04T09-00-00-000Z_${this.id}.jsonl`);
  }

  protected eventFields(): Row {
    return {};
  }
}

/** Starts a pi session: `pi().user("fix it").edit("a.ts", { fails: true })`. */
export function pi(options: SessionOptions = {}): PiSession {
  return new PiSession(options);
}
