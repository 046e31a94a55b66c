import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { isWindowsPath } from "../../lib/text/paths.ts";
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

/** A place in a rollout, from which another file goes on. */
export interface HistoryBase {
  thread_id: string;
  end_ordinal_exclusive: number;
  end_byte_offset: number;
}

/** What sets one Codex session apart. */
export interface CodexOptions extends SessionOptions {
  /** Tools are called from JavaScript, as current models do. */
  codeMode?: boolean;
  /** The history before this file: another session's `here()`. */
  base?: HistoryBase;
  /** The UUID that ends the file's name after a rewind. */
  segment?: string;
}

const WINDOW = 258_400;
const KEPT_USER_CHARS = 80_000;

function message(role: string, text: string, kind: string): Row {
  return {
    type: "message",
    role,
    content: [{ type: role === "assistant" ? "output_text" : "input_text", text }],
    internal_chat_message_metadata_passthrough: { content_item_kinds: [kind] },
  };
}

/** A rollout as Codex 0.177.4 writes it. */
export class CodexSession extends Session {
  readonly host = "codex";
  /** The id of the latest tool call. */
  lastCall = "";
  readonly #own: CodexOptions;
  readonly #model = this.options.model ?? "gpt-5.5";
  readonly #typed: string[] = [];
  #turn = "";

  constructor(options: CodexOptions) {
    super(options, options.segment);
    this.#own = options;
    this.row("session_meta", {
      session_id: this.id,
      id: this.id,
      timestamp: this.now(),
      cwd: this.cwd,
      originator: "codex-tui",
      cli_version: "0.177.4",
      source: "cli",
      thread_source: "user",
      model_provider: "openai",
      history_mode: "paginated",
      history_base: options.base,
      git: { branch: this.branch },
    });
    if (!options.base) this.row("response_item", this.#environment());
  }

  /** Adds a row with its time and ordinal. */
  row(type: string, payload: Row): this {
    return this.raw({ timestamp: this.now(), ordinal: this.here().end_ordinal_exclusive, type, payload });
  }

  /** Adds an `item_completed` event. */
  completed(item: Row): this {
    return this.row("event_msg", { type: "item_completed", thread_id: this.id, turn_id: this.#turn, item });
  }

  /** Adds a message that the model sees and the screen does not, of a kind such as `user.text`. */
  message(role: string, text: string, kind = "unknown"): this {
    this.consume(text);
    return this.row("response_item", { ...message(role, text, kind), id: `msg_${this.random.uuid()}` });
  }

  /** The agent calls a function, or with a string a custom tool; no output has come yet. */
  call(name: string, input: Row | string): this {
    this.lastCall = `call_${this.random.hex(24)}`;
    this.consume(JSON.stringify(input));
    const call = typeof input === "string"
      ? { type: "custom_tool_call", name, input }
      : { type: "function_call", name, arguments: JSON.stringify(input) };
    return this.row("response_item", { ...call, call_id: this.lastCall });
  }

  /** The output of the latest call. */
  output(output: string | Row[], type = "function_call_output"): this {
    this.consume(JSON.stringify(output));
    return this.row("response_item", { type, call_id: this.lastCall, output }).usage(this.tokens);
  }

  /** The present end of this file, as the `base` of a fork or a rewind. */
  here(): HistoryBase {
    return {
      thread_id: this.#own.segment ?? this.id,
      end_ordinal_exclusive: (this.#own.base?.end_ordinal_exclusive ?? 0) + this.rows,
      end_byte_offset: this.bytes,
    };
  }

  user(text: string): this {
    const turn_id = this.#turn = this.random.uuid();
    return this.row("event_msg", { type: "task_started", turn_id, model_context_window: WINDOW })
      .row("turn_context", { turn_id, cwd: this.cwd, approval_policy: "on-request", model: this.#model })
      .midTurn(text);
  }

  midTurn(text: string): this {
    this.#typed.push(text);
    return this.message("user", text, "user.text")
      .completed({ type: "UserMessage", id: this.random.uuid(), content: [{ type: "text", text }] });
  }

  say(text: string): this {
    return this.#speak(text, "commentary");
  }

  reply(text: string): this {
    this.lastReply = text;
    return this.#speak(text, "final_answer").usage(this.tokens)
      .row("event_msg", { type: "task_complete", turn_id: this.#turn, last_agent_message: text });
  }

  read(path: string, content = "export {};\n"): this {
    const parsed = { type: "read", cmd: `cat ${path}`, name: path.split("/").at(-1), path };
    return this.#execute(parsed, { output: content });
  }

  edit(path: string, { fails, creates, content = "export const ready = true;" }: EditOptions = {}): this {
    const added = content.replace(/^/gm, "+");
    const body = creates ? `Add File: ${path}\n${added}` : `Update File: ${path}\n@@\n-export {};\n${added}`;
    const id = this.#invoke("apply_patch", `*** Begin Patch\n*** ${body}\n*** End Patch\n`);
    const type = "custom_tool_call_output";
    if (fails) return this.#answer(`apply_patch verification failed: no match in ${path}`, type);
    const stdout = `Success. Updated the following files:\n${creates ? "A" : "M"} ${path}\n`;
    const change = creates
      ? { type: "add", content }
      : { type: "update", unified_diff: added, move_path: null };
    const changes = { [this.absolute(path)]: change };
    return this.completed({ type: "FileChange", id, changes, status: "completed", stdout, stderr: "" })
      .#answer(`Exit code: 0\nWall time: 0 seconds\nOutput:\n${stdout}`, type);
  }

  run(command: string, options: RunOptions = {}): this {
    return this.#execute({ type: "unknown", cmd: command }, options);
  }

  todos(todos: Todos): this {
    this.#invoke("update_plan", { plan: Object.entries(todos).map(([step, status]) => ({ step, status })) });
    return this.#answer("Plan updated");
  }

  agent(description: string): this {
    const path = this.agentId(description);
    return this.call("spawn_agent", { task_name: path.slice("/root/".length), message: description })
      .#activity(path, "started").output(JSON.stringify({ task_name: path }));
  }

  agentDone(description: string): this {
    const author = this.agentId(description);
    const text = `Message Type: FINAL_ANSWER\nTask name: /root\nSender: ${author}\nPayload:\nDone.`;
    return this.#activity(author, "completed").row("response_item", {
      type: "agent_message",
      author,
      recipient: "/root",
      content: [{ type: "input_text", text }],
    });
  }

  agentId(description: string): string {
    return `/root/${description.toLowerCase().replace(/\W+/g, "_")}`;
  }

  /** The thread id of the subagent with this description, which names its own rollout. */
  agentThread(description: string): string {
    return this.#threadOf(this.agentId(description));
  }

  usage(tokens: number): this {
    this.tokens = tokens;
    const usage = { input_tokens: tokens, cached_input_tokens: 0, output_tokens: 0, total_tokens: tokens };
    const bill = { ...usage, total_tokens: tokens + this.rows * 1000 };
    return this.row("event_msg", {
      type: "token_count",
      info: { total_token_usage: bill, last_token_usage: usage, model_context_window: WINDOW },
    });
  }

  /** An empty summary makes it a remote compaction, whose summary is encrypted. */
  compact(summary: string, _options?: CompactOptions): this {
    let room = KEPT_USER_CHARS;
    this.#typed.splice(0, this.#typed.findLastIndex((text) => (room -= text.length) < 0) + 1);
    const last = summary
      ? message("user", summary, "compaction.summary")
      : { type: "compaction", encrypted_content: this.random.hex(2000) };
    const kept = this.#typed.map((text) => message("user", text, "user.text"));
    this.resetContext(summary);
    return this.row("compacted", {
      message: summary,
      replacement_history: [this.#environment(), ...kept, last],
    })
      .usage(this.tokens).completed({ type: "ContextCompaction", id: this.random.uuid() });
  }

  hookContext(text: string): this {
    return this.message("developer", text, "hooks.additional_context");
  }

  /** The older, in-file rewind. Current hosts start a new file: `codex({ id, base, segment })`. */
  rewind(turns = 1): this {
    this.#typed.splice(-turns);
    return this.row("event_msg", { type: "thread_rolled_back", num_turns: turns });
  }

  pathIn(home: string): string {
    const { segment } = this.#own;
    const name = segment ? `09-30-00-${this.id}_${segment}` : `09-00-00-${this.id}`;
    return join(home, ".codex/sessions/2027/01/04", `rollout-2027-01-04T${name}.jsonl`);
  }

  protected eventFields(event: string): Row {
    return { model: this.#model, ...event === "SessionStart" ? {} : { turn_id: this.#turn } };
  }

  #environment(): Row {
    const text = `<environment_context>\n  <cwd>${this.cwd}</cwd>\n</environment_context>`;
    return message("user", text, "environments.environment_context");
  }

  #speak(text: string, phase: string): this {
    const id = `msg_${this.random.hex(24)}`;
    this.consume(text);
    return this.completed({ type: "AgentMessage", id, content: [{ type: "Text", text }], phase })
      .row("response_item", { ...message("assistant", text, "unknown"), id, phase });
  }

  /** Calls a tool directly or from a script, and returns the id that its event will have. */
  #invoke(name: string, input: Row | string): string {
    if (!this.#own.codeMode) return this.call(name, input).lastCall;
    const source = JSON.stringify(input).replace(/(?<=[{,])"(\w+)":/g, "$1:");
    this.call("exec", `text(await tools.${name}(${source}));`);
    return `exec-${this.random.uuid()}`;
  }

  #answer(text: string, type?: string): this {
    if (!this.#own.codeMode) return this.output(text, type);
    const parts = ["Script completed\nWall time 0.1 seconds\nOutput:\n", text];
    return this.output(parts.map((text) => ({ type: "input_text", text })), "custom_tool_call_output");
  }

  #execute(parsed: Row & { cmd: string }, { exitCode = 0, output = "" }: RunOptions): this {
    return this.completed({
      type: "CommandExecution",
      id: this.#invoke("exec_command", { cmd: parsed.cmd }),
      command: ["/bin/bash", "-lc", parsed.cmd],
      cwd: pathToFileURL(this.cwd, { windows: isWindowsPath(this.cwd) }).href,
      parsed_cmd: [parsed],
      status: exitCode === 0 ? "completed" : "failed",
      aggregated_output: output,
      exit_code: exitCode,
    }).#answer(`Wall time: 0.4 seconds\nProcess exited with code ${exitCode}\nOutput:\n${output}`);
  }

  #threadOf(path: string): string {
    return seeded(this.id + path).uuid();
  }

  #activity(path: string, kind: string): this {
    return this.completed({
      type: "SubAgentActivity",
      id: kind === "started" ? this.lastCall : `subagent-${kind}-${this.random.uuid()}`,
      kind,
      agent_thread_id: this.#threadOf(path),
      agent_path: path,
    });
  }
}

/** Starts a Codex rollout: `codex().user("fix it").edit("a.ts", { fails: true })`. */
export function codex(options: CodexOptions = {}): CodexSession {
  return new CodexSession(options);
}
