import type { Emit } from "../../model/event.ts";
import { asRow, asText, contentText, parseRow, type Row } from "../../model/json.ts";
import { isBrief, splitBeforeBrief } from "../../model/markup.ts";
import type { Ledger } from "../../record/ledger.ts";
import { hash } from "../../text/hash.ts";
import { itemId } from "../../text/item_id.ts";
import { scrub, scrubDeep } from "../../text/redact.ts";
import { tagged } from "../../text/tagged.ts";
import type { EventReader, ReaderSetup } from "../host.ts";
import { setBounded } from "../set_bounded.ts";
import { commandEvents, commandLine, patchEvents, type Site } from "./commands.ts";
import { continuationIn, gaugeOf, typedIn } from "./rows.ts";
import { type Call, callOf, outputEvents, statusEvents } from "./tools.ts";

interface State {
  cwd: string;
  /** The thread whose `session_meta` came last. */
  thread: string;
  /** How many turns of the user's stand. */
  turns: number;
  /** Whether a turn is under way, and whether the user has spoken in it. */
  turn: "none" | "started" | "prompted";
  /** Whether the running turn seems to be one that only compacts: rollouts do not name the trigger. */
  compacting: boolean;
  /** Whether the context is near the point where Codex compacts by itself. */
  full: boolean;
  /** The offset of the latest message with the user's role, which precedes its event. */
  spoke: number;
  /** In a review, the "user" messages are Codex's canned prompt. */
  reviewing: boolean;
  /** Between our marker and the first turn, the items are copies of the old thread's. */
  replaying: boolean;
  /** A plan that the agent has proposed. */
  plan: string;
  /** The hash of the thread's goal, whose event repeats as the work goes on. */
  goal: number;
}

interface Saved {
  state: State;
  calls: [string, Call][];
}

const FRESH: State = {
  cwd: "",
  thread: "",
  turns: 0,
  turn: "none",
  compacting: false,
  full: false,
  spoke: 0,
  reviewing: false,
  replaying: false,
  plan: "",
  goal: 0,
};

/** Turns the rows of a Codex rollout into events. Most things are logged twice; each is read from one place. */
export class CodexReader implements EventReader {
  readonly #emit: Emit;
  readonly #ledger: Ledger;
  readonly #state: State;
  /** Calls that await their output, by id, and commands that still run, by `running:<id>`. */
  readonly #calls: Map<string, Call>;

  constructor({ emit, ledger, saved }: ReaderSetup) {
    this.#emit = emit;
    this.#ledger = ledger;
    this.#state = (saved as Saved | undefined)?.state ?? { ...FRESH };
    this.#calls = new Map((saved as Saved | undefined)?.calls);
  }

  save(): Saved {
    return { state: this.#state, calls: [...this.#calls].map(([id, call]) => [id, scrubDeep(call)]) };
  }

  get #site(): Site {
    return { emit: this.#emit, cwd: this.#state.cwd };
  }

  read(row: Row, offset: number): void {
    const payload = asRow(row.payload);
    const state = this.#state;
    switch (row.type) {
      case "session_meta": {
        // Resuming repeats the first `session_meta`, whose branch may be out of date by now.
        const repeated = state.thread === payload.id;
        if (!repeated) this.#place(payload.cwd, { branch: asText(asRow(payload.git).branch) || undefined });
        state.thread = asText(payload.id);
        state.reviewing = false;
        return;
      }
      case "turn_context":
        return this.#place(payload.cwd, { model: asText(payload.model) || undefined });
      case "compacted":
        return this.#emit({
          kind: "compaction",
          trigger: state.compacting ? "manual" : "auto",
          from: offset,
        });
      case "event_msg": {
        const usage = gaugeOf(row);
        if (typeof usage === "object") {
          state.full = usage.tokens > 0.85 * (usage.window ?? Infinity);
          return this.#emit({ kind: "usage", ...usage });
        }
        return payload.type === "item_completed"
          ? this.#event(asRow(payload.item), offset)
          : this.#event(payload, offset);
      }
      case "response_item":
        if (continuationIn(row)) {
          state.replaying = true;
          this.#emit({ kind: "work_ended" });
          return this.#emit({ kind: "compaction", trigger: "manual", from: offset });
        }
        if (payload.role === "user") state.spoke = offset;
        // A local summary is also logged as a message of the agent's.
        return asRow(row.metadata).compaction_output ? undefined : this.#item(payload);
    }
  }

  #place(cwd: unknown, rest: { branch?: string; model?: string }): void {
    this.#state.cwd = scrub(asText(cwd)) || this.#state.cwd;
    this.#emit({ kind: "place", cwd: this.#state.cwd, ...rest });
  }

  /** An event of a legacy thread, or the item of an `item_completed`. */
  #event(event: Row, offset: number): void {
    const emit = this.#emit;
    const state = this.#state;
    switch (event.type) {
      case "task_started":
        state.turn = "started";
        state.replaying = false;
        state.compacting = event.turn_attribution === undefined && !state.full;
        return emit({ kind: "turn", change: "woken" });
      case "task_complete":
      case "turn_aborted":
        state.turn = "none";
        if (event.type === "turn_aborted") state.reviewing = false;
        if (event.error) emit({ kind: "turn", change: "failed" });
        return emit({ kind: "turn", change: event.type === "turn_aborted" ? "interrupted" : "ended" });
      case "error":
        return emit({ kind: "turn", change: "failed" });
      case "thread_goal_updated": {
        const text = asText(asRow(event.goal).objective);
        const repeated = state.goal === hash(text);
        state.goal = hash(text);
        return repeated ? undefined : emit({
          kind: "request",
          text,
          via: "command",
          context: "/goal",
          id: itemId({ kind: "user", text }),
        });
      }
      case "user_message":
      case "UserMessage":
        // Early rollouts log the host's own messages here too, and say so.
        if (event.kind !== undefined && event.kind !== "plain") return;
        return state.reviewing
          ? undefined
          : this.#typed(typedIn(contentText(event.message ?? event.content)), offset);
      case "entered_review_mode":
      case "EnteredReviewMode":
        this.#typed(asText(asRow(event.target).instructions), offset);
        state.reviewing = true;
        return;
      case "exited_review_mode":
      case "ExitedReviewMode":
        state.reviewing = false;
        return;
      case "thread_rolled_back": {
        state.turns = Math.max(0, state.turns - Number(event.num_turns) || 0);
        const to = Number(event.num_turns) > 0 ? this.#ledger.get(hash(`turn ${state.turns}`)) : undefined;
        return to === undefined ? undefined : emit({ kind: "rewind", to });
      }
      case "patch_apply_end":
      case "FileChange":
        this.#reported(asText(event.call_id ?? event.id));
        if (event.success === true || event.status === "completed") {
          patchEvents(asRow(event.changes), this.#site);
        }
        if (event.status === "declined") {
          emit({ kind: "denied", action: `apply_patch ${Object.keys(asRow(event.changes)).join(" ")}` });
        }
        return;
      case "CommandExecution":
        return this.#command(event);
      case "sub_agent_activity":
      case "SubAgentActivity": {
        const id = asText(event.agent_path);
        if (event.kind !== "started" && event.kind !== "interacted") {
          return statusEvents([[id, event.kind]], this.#site);
        }
        return emit({ kind: "agent_transcript", id, key: asText(event.agent_thread_id) });
      }
      case "CollabAgentToolCall":
        return statusEvents(Object.entries(asRow(event.agents_states)), this.#site);
    }
  }

  #typed(text: string, offset: number): void {
    const state = this.#state;
    if (!text) return;
    const via = state.turn === "prompted" ? "mid_turn" : "prompt";
    if (via === "prompt") this.#ledger.set(hash(`turn ${state.turns++}`), state.spoke || offset);
    state.spoke = 0;
    if (state.turn === "started") state.turn = "prompted";
    state.compacting = false;
    this.#emit({ kind: "request", text, via, id: itemId({ kind: "user", text }) });
    if (state.plan && /^(?:please )?implement (?:the|this) plan/i.test(text)) {
      this.#emit({ kind: "plan", change: "approved", text: state.plan });
    }
    state.plan = "";
  }

  /** An event stands for its call's output. One from inside a script has an id of its own, and stands for the script's. */
  #reported(id: string): void {
    for (const call of this.#calls.values()) {
      if (call.id === id || id.startsWith("exec-") && call.name === "exec") call.reported = true;
    }
  }

  #command(event: Row): void {
    const command = commandLine(event.command);
    const process = asText(event.process_id);
    this.#reported(asText(event.id));
    if (this.#calls.delete(`running:${process}`)) this.#emit({ kind: "work_ended", id: process });
    this.#emit({ kind: event.status === "declined" ? "denied" : "allowed", action: command });
    if (event.status === "declined") return;
    const exitCode = typeof event.exit_code === "number" ? event.exit_code : null;
    const folder = asText(event.cwd).replace(/^file:\/\//, "");
    commandEvents({ command, exitCode, output: asText(event.aggregated_output) }, { ...this.#site, folder });
  }

  #item(item: Row): void {
    const type = asText(item.type);
    if (type === "message" && item.role === "developer") {
      if (splitBeforeBrief(contentText(item.content)).some(isBrief)) {
        this.#emit({ kind: "brief" });
      }
    } else if (this.#state.replaying) return;
    else if (type === "message") this.#message(item);
    else if (type === "agent_message") {
      const ends = contentText(item.content).startsWith("Message Type: FINAL_ANSWER");
      if (ends) this.#emit({ kind: "work_ended", id: asText(item.author) });
    } else if (type === "function_call" || type === "custom_tool_call" || type === "local_shell_call") {
      const call = callOf(item);
      this.#state.compacting = false;
      setBounded(this.#calls, [call.id, call]);
      this.#emit({ kind: "call", tool: call.name });
      for (const text of Object.values(call.questions ?? {})) this.#emit({ kind: "question", text });
    } else if (type.endsWith("_call_output")) this.#output(asText(item.call_id), item.output);
  }

  #message(message: Row): void {
    const text = contentText(message.content);
    if (message.role === "assistant") {
      const plan = tagged(text, "proposed_plan");
      this.#emit({ kind: "reply", text, final: message.phase !== "commentary" });
      if (!plan) return;
      this.#state.plan = scrub(plan);
      this.#emit({ kind: "plan", change: "proposed", text: plan });
    } else if (text.startsWith("<subagent_notification>")) {
      const notice = parseRow(tagged(text, "subagent_notification")) ?? {};
      statusEvents([[asText(notice.agent_id ?? notice.agent_path), notice.status]], this.#site);
    } else if (text.startsWith("<user_shell_command>")) {
      const command = tagged(text, "command");
      this.#emit({ kind: "request", text: command, via: "shell", id: itemId({ kind: "context", text }) });
    }
  }

  #output(id: string, output: unknown): void {
    const own = this.#calls.get(id);
    if (!own) return;
    this.#calls.delete(id);
    if (own.reported && !own.plan && !own.target) return;
    const text = contentText(output);
    // `write_stdin` and `wait` return the rest of a command that was still running.
    const key = `running:${own.target}`;
    const call = this.#calls.get(key) ?? own;
    const running = outputEvents(call === own ? own : { ...call, plan: undefined }, text, this.#site);
    if (running !== undefined && running === own.target) return;
    if (this.#calls.delete(key)) this.#emit({ kind: "work_ended", id: own.target });
    if (running === undefined) return;
    setBounded(this.#calls, [`running:${running}`, call]);
    if (call.name !== "exec") this.#emit({ kind: "background", id: running, command: call.command ?? "" });
  }
}
