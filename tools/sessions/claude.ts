import { join } from "node:path";
import {
  type CompactOptions,
  type EditOptions,
  type Row,
  type RunOptions,
  Session,
  type SessionOptions,
  type Todos,
} from "./session.ts";

/** How a tool call ends. */
export interface ToolResult {
  /** What the model sees. */
  output?: string;
  /** The row's `toolUseResult`. */
  result?: unknown;
  isError?: boolean;
  /** More fields of the row. */
  fields?: Row;
}

/** A transcript as Claude Code 2.1.358 writes it. */
export class ClaudeSession extends Session {
  readonly host = "claude";
  /** The row that the next one hangs off. */
  parent: string | null = null;
  /** The id of the latest tool call. */
  lastCall = "";
  readonly #model = this.options.model ?? "claude-opus-5-6";
  readonly #project = this.cwd.replace(/[^A-Za-z0-9]/g, "-");
  readonly #promptParents: (string | null)[] = [];
  readonly #agents = new Map<string, { id: string; call: string }>();
  #working = false;

  /** Adds a row to the conversation's tree, with the fields that all such rows share. */
  row(fields: Row): this {
    const uuid = this.random.uuid();
    const row = {
      parentUuid: this.parent,
      isSidechain: false,
      ...fields,
      uuid,
      timestamp: this.now(),
      userType: "external",
      entrypoint: "cli",
      cwd: this.cwd,
      sessionId: this.id,
      version: "2.1.358",
      gitBranch: this.branch,
    };
    this.parent = uuid;
    return this.raw(row);
  }

  /** Adds a row of type `user`, whoever wrote it. */
  userRow(content: string | Row[], fields: Row = {}): this {
    return this.row({ type: "user", message: { role: "user", content }, ...fields });
  }

  /** Adds a row of type `assistant` with one block; `message` overrides fields of the message. */
  assistantRow(block: Row, message: Row = {}): this {
    const fresh = Math.min(this.tokens, 10);
    const cached = Math.floor((this.tokens - fresh) * 0.95);
    return this.row({
      message: {
        id: `msg_${this.random.hex(24)}`,
        type: "message",
        role: "assistant",
        model: this.#model,
        content: [block],
        stop_reason: this.#working ? "tool_use" : "end_turn",
        stop_sequence: null,
        usage: {
          input_tokens: fresh,
          cache_creation_input_tokens: this.tokens - fresh - cached,
          cache_read_input_tokens: cached,
          output_tokens: 120,
          service_tier: "standard",
          iterations: [],
        },
        ...message,
      },
      type: "assistant",
    });
  }

  /** Adds a row that changes the queue of messages. */
  queue(operation: string, content?: string, fields: Row = {}): this {
    const timestamp = this.now();
    return this.raw({
      type: "queue-operation",
      operation,
      timestamp,
      sessionId: this.id,
      content,
      ...fields,
    });
  }

  /** The agent calls a tool, and no result has come yet. */
  call(name: string, input: Row): this {
    this.#working = true;
    this.lastCall = `toolu_${this.random.hex(24)}`;
    this.consume(JSON.stringify(input));
    return this.assistantRow({ type: "tool_use", id: this.lastCall, name, input });
  }

  /** The result of a call, the latest by default. */
  result({ output = "", result, isError, fields }: ToolResult, call: string = this.lastCall): this {
    this.consume(output);
    return this.userRow([{ tool_use_id: call, type: "tool_result", content: output, is_error: isError }], {
      toolUseResult: result ?? (isError ? `Error: ${output}` : {}),
      ...fields,
    });
  }

  /** The user refuses the latest call and says why. */
  deny(reason: string): this {
    const permissionDecision = { decision: "reject", source: "user_reject" };
    return this.result({
      output: reason,
      isError: true,
      fields: { holdsPersonsWords: true, permissionDecision },
    });
  }

  user(text: string): this {
    this.#working = true;
    this.#promptParents.push(this.parent);
    this.consume(text);
    return this.queue("enqueue", text).queue("dequeue")
      .userRow(text, { promptId: this.random.uuid(), origin: { kind: "human" }, rowSource: "local" });
  }

  midTurn(text: string): this {
    return this.#absorb(text, "prompt");
  }

  say(text: string): this {
    this.#working = true;
    this.consume(text);
    return this.assistantRow({ type: "text", text });
  }

  reply(text: string): this {
    this.#working = false;
    this.lastReply = text;
    this.consume(text);
    return this.assistantRow({ type: "text", text })
      .row({ type: "system", subtype: "stop_hook_summary", hookCount: 1, preventedContinuation: false });
  }

  read(path: string, content = "export {};\n"): this {
    const filePath = this.absolute(path);
    const lines = content.split("\n");
    return this.call("Read", { file_path: filePath }).result({
      output: lines.map((line, index) => `${index + 1}\t${line}`).join("\n"),
      result: { type: "text", file: { filePath, content, numLines: lines.length, startLine: 1 } },
    });
  }

  edit(path: string, { fails, creates, content = "export const ready = true;" }: EditOptions = {}): this {
    const filePath = this.absolute(path);
    if (creates) this.call("Write", { file_path: filePath, content });
    else this.call("Edit", { file_path: filePath, old_string: "export {};", new_string: content });
    if (fails) return this.result({ output: "<tool_use_error>No match.</tool_use_error>", isError: true });
    return this.result({
      output: creates
        ? `File created successfully at: ${filePath}`
        : `The file ${filePath} has been updated.`,
      result: creates
        ? { type: "create", filePath, content, structuredPatch: [], originalFile: null }
        : { filePath, oldString: "export {};", newString: content, structuredPatch: [] },
    });
  }

  run(command: string, { exitCode = 0, output = "" }: RunOptions = {}): this {
    this.call("Bash", { command, description: "Run a command" });
    if (exitCode !== 0) return this.result({ output: `Exit code ${exitCode}\n${output}`, isError: true });
    return this.result({
      output,
      isError: false,
      result: { stdout: output, stderr: "", interrupted: false },
    });
  }

  todos(states: Todos): this {
    const todos = Object.entries(states).map(([content, status]) => ({
      content,
      status,
      activeForm: content,
    }));
    return this.call("TodoWrite", { todos })
      .result({
        output: "Todos have been modified successfully.",
        result: { oldTodos: [], newTodos: todos },
      });
  }

  agent(description: string): this {
    const agentId = `a${this.random.hex(16)}`;
    this.call("Agent", { description, prompt: description, subagent_type: "general-purpose" });
    this.#agents.set(description, { id: agentId, call: this.lastCall });
    return this.result({
      output: `Async agent launched successfully.\nagentId: ${agentId}`,
      result: { isAsync: true, status: "async_launched", agentId, description },
    });
  }

  agentDone(description: string, status: "completed" | "failed" | "killed" = "completed"): this {
    const { id, call } = this.#launched(description);
    const notice = `<task-notification>\n<task-id>${id}</task-id>\n<tool-use-id>${call}</tool-use-id>\n` +
      `<status>${status}</status>\n<summary>Agent "${description}" ${status}</summary>\n</task-notification>`;
    if (this.#working) return this.#absorb(notice, "task-notification");
    return this.queue("enqueue", notice).queue("dequeue")
      .userRow(notice, { origin: { kind: "task-notification" }, rowSource: "recorded" });
  }

  agentId(description: string): string {
    return this.#launched(description).id;
  }

  usage(tokens: number): this {
    this.tokens = tokens;
    return this.assistantRow({ type: "thinking", thinking: "", signature: this.random.hex(64) });
  }

  compact(summary: string, { trigger = "auto" }: CompactOptions = {}): this {
    const preTokens = this.tokens;
    this.resetContext(summary);
    return this.row({
      parentUuid: null,
      logicalParentUuid: this.parent,
      type: "system",
      subtype: "compact_boundary",
      content: "Conversation compacted",
      compactMetadata: { trigger, preTokens, postTokens: this.tokens },
    }).userRow(summary, { isVisibleInTranscriptOnly: true, isCompactSummary: true });
  }

  hookContext(text: string): this {
    this.consume(text);
    const hook = { hookName: "SessionStart", toolUseID: "SessionStart", hookEvent: "SessionStart" };
    return this.row({
      attachment: { type: "hook_additional_context", content: [text], ...hook },
      type: "attachment",
    });
  }

  /** Claude Code writes no marker: the rewind shows when the next prompt is added. */
  rewind(turns = 1): this {
    this.parent = this.#promptParents.splice(-turns)[0] ?? null;
    return this;
  }

  pathIn(home: string): string {
    return join(home, ".claude/projects", this.#project, `${this.id}.jsonl`);
  }

  protected eventFields(event: string): Row {
    if (event === "PreCompact") return { custom_instructions: null };
    if (event !== "Stop") return {};
    return { model: this.#model, context_window: { context_window_size: 1_000_000 }, background_tasks: [] };
  }

  #launched(description: string): { id: string; call: string } {
    const agent = this.#agents.get(description);
    if (!agent) throw new Error(`no agent "${description}" was launched`);
    return agent;
  }

  #absorb(prompt: string, commandMode: string): this {
    this.consume(prompt);
    return this.queue("enqueue", prompt).queue("remove", prompt, { reason: "absorbed_mid_turn" })
      .row({ attachment: { type: "queued_command", prompt, commandMode }, type: "attachment" });
  }
}

/** Starts a Claude Code transcript: `claude().user("fix it").edit("a.ts", { fails: true })`. */
export function claude(options: SessionOptions = {}): ClaudeSession {
  return new ClaudeSession(options);
}
