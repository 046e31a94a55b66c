import type { Emit, Said } from "../../model/entry.ts";
import { asList, asNumber, asRow, asText, contentText, parseRow, type Row } from "../../model/json.ts";
import { hash } from "../../text/hash.ts";
import { withSlashes } from "../../text/paths.ts";
import { scrub, scrubDeep } from "../../text/redact.ts";
import { tagged } from "../../text/tagged.ts";
import type { Reader, ReaderSetup } from "../format.ts";
import { setBounded } from "../set_bounded.ts";
import { commandFact, commandLine, patchFacts, type Site } from "./commands.ts";
import { encryptedTokens, historyIn, itemEntries } from "./items.ts";
import { endsAgent, repliesIn } from "./relays.ts";
import { answersIn, APPROVED_PLAN, continuationIn, gaugeOf, typedIn } from "./rows.ts";
import {
  asyncQuestions,
  type Call,
  callOf,
  outputFacts,
  printedIn,
  serviceCallIn,
  statusFacts,
} from "./tools.ts";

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
  /** The hash of the latest message that came from another speaker. */
  relayed: number;
  /** The time of the latest row. */
  time: string;
}

interface Saved {
  state: State;
  calls: [string, Call][];
}

const OWN_WORKTREE = /^.*\/\.codex\/worktrees\/[^/]+\/[^/]+/;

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
  relayed: 0,
  time: "",
};

/** Turns the rows of a Codex rollout into entries. Most things are logged twice; each is recorded from one place. */
export class CodexReader implements Reader {
  readonly #setup: ReaderSetup;
  readonly #emit: Emit;
  readonly #state: State;
  /** Calls that await their output, by id, and commands that still run, by `running:<id>`. */
  readonly #calls: Map<string, Call>;
  /** The time up to which rows have been read before. */
  readonly #known: string;

  constructor(setup: ReaderSetup) {
    const saved = setup.saved as Saved | undefined;
    this.#setup = setup;
    this.#emit = setup.emit;
    this.#state = { ...FRESH, ...saved?.state };
    this.#calls = new Map(saved?.calls);
    this.#known = setup.overlaps ? this.#state.time : "";
  }

  save({ quotes }: { quotes: boolean }): Saved {
    const slim = (call: Call): Call =>
      quotes
        ? call
        : { ...call, questions: undefined, target: call.name === "spawn_agent" ? "" : call.target };
    return {
      state: quotes ? this.#state : { ...this.#state, plan: "" },
      calls: [...this.#calls].map(([id, call]) => [id, scrubDeep(slim(call))]),
    };
  }

  get #site(): Site {
    return { emit: this.#emit, cwd: this.#state.cwd };
  }

  read(row: Row, offset: number): void {
    const payload = asRow(row.payload);
    const state = this.#state;
    if (this.#known && asText(row.timestamp) <= this.#known) return;
    state.time = asText(row.timestamp).slice(0, 40);
    switch (row.type) {
      case "session_meta": {
        const { thread_id, end_byte_offset } = asRow(payload.history_base);
        if (thread_id) {
          this.#emit({ kind: "link", link: { id: asText(thread_id), end: asNumber(end_byte_offset) } });
        }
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
          id: asText(payload.window_id) || state.time,
          trigger: state.compacting ? "manual" : "auto",
          midTurn: state.turn === "prompted",
          ...this.#setup.whole && historyIn(payload),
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
      case "response_item": {
        const link = continuationIn(payload);
        if (link) {
          state.replaying = true;
          this.#emit({ kind: "link", link });
          this.#emit({ kind: "work_ended" });
          return this.#emit({
            kind: "compaction",
            id: state.thread,
            trigger: "manual",
            path: "local",
            history: [],
          });
        }
        if (payload.role === "user") state.spoke = offset;
        if (!asRow(row.metadata).compaction_output) return this.#item(payload);
        // A local summary is also logged as a message of the agent's.
        return this.#emit({ kind: "summary", text: contentText(payload.content), unseen: true });
      }
    }
  }

  #place(cwd: unknown, rest: { branch?: string; model?: string }): void {
    this.#state.cwd = scrub(asText(cwd)) || this.#state.cwd;
    const { cwd: directory } = this.#state;
    const length = OWN_WORKTREE.exec(withSlashes(directory))?.[0].length;
    this.#emit({
      kind: "place",
      cwd: directory,
      worktree: length ? directory.slice(0, length) : undefined,
      ...rest,
    });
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
        const { objective, status = "active" } = asRow(event.goal);
        const text = asText(objective);
        emit({ kind: "goal", text: status === "active" ? text : "" });
        const repeated = state.goal === hash(text);
        state.goal = hash(text);
        return repeated || status !== "active"
          ? undefined
          : emit({ kind: "user", text, via: "command", context: "/goal", unseen: true });
      }
      case "thread_goal_cleared":
        return emit({ kind: "goal", text: "" });
      case "AgentMessage":
        // A question that a script asks has no call of its own.
        if (event.delivery !== "async" || this.#calls.has(asText(event.id))) return;
        return Object.entries(asyncQuestions(event.questions, asText(event.id)))
          .forEach(([id, text]) => emit({ kind: "question", text, id }));
      case "mcp_tool_call_end":
      case "McpToolCall":
        return serviceCallIn(event).forEach(emit);
      case "user_message":
      case "UserMessage":
        // Early rollouts log the host's own messages here too, and say so.
        if (event.kind !== undefined && event.kind !== "plain") return;
        return state.reviewing ? undefined : this.#userMessage(event, offset);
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
        const to = Number(event.num_turns) > 0
          ? this.#setup.ledger.get(hash(`turn ${state.turns}`))
          : undefined;
        return to === undefined ? undefined : emit({ kind: "rewind", to });
      }
      case "patch_apply_end":
      case "FileChange":
        this.#reported(asText(event.call_id ?? event.id));
        if (event.success === true || event.status === "completed") {
          patchFacts(asRow(event.changes), this.#site);
        }
        if (event.status === "declined") {
          emit({ kind: "denied", action: `apply_patch ${Object.keys(asRow(event.changes)).join(" ")}` });
        }
        return;
      case "exec_command_end":
      case "CommandExecution":
        return this.#command(event);
      case "sub_agent_activity":
      case "SubAgentActivity": {
        const id = asText(event.agent_path);
        if (event.kind !== "started" && event.kind !== "interacted") {
          return statusFacts([[id, event.kind]], this.#site);
        }
        return emit({ kind: "agent_transcript", id, key: asText(event.agent_thread_id) });
      }
      case "CollabAgentToolCall":
        return statusFacts(Object.entries(asRow(event.agents_states)), this.#site);
    }
  }

  #userMessage(event: Row, offset: number): void {
    const text = typedIn(contentText(event.message ?? event.content));
    const images = [
      ...asList(event.local_images),
      ...asList(event.content).map(asRow).filter(({ type }) => type === "local_image").map(({ path }) =>
        path
      ),
    ];
    for (const path of images) this.#emit({ kind: "image", path: asText(path) });
    // A heartbeat is logged like a typed message, but its item has said what it is.
    if (this.#state.relayed === hash(text)) return;
    const { replies, rest } = repliesIn(text);
    replies.forEach(this.#emit);
    this.#typed(rest, offset);
  }

  #typed(text: string, offset: number): void {
    const state = this.#state;
    if (!text) return;
    const via = state.turn === "prompted" ? "mid_turn" : "prompt";
    if (via === "prompt") this.#setup.ledger.set(hash(`turn ${state.turns++}`), state.spoke || offset);
    state.spoke = 0;
    if (state.turn === "started") state.turn = "prompted";
    state.compacting = false;
    this.#emit({ kind: "user", text, via, unseen: true });
    const path = APPROVED_PLAN.exec(text)?.[1];
    if (state.plan && (path || /^(?:please )?implement (?:the|this) plan/i.test(text))) {
      this.#emit({ kind: "plan", change: "approved", text: state.plan, path });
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
    this.#reported(asText(event.id ?? event.call_id));
    if (this.#calls.delete(`running:${process}`)) this.#emit({ kind: "work_ended", id: process });
    this.#emit({ kind: event.status === "declined" ? "denied" : "allowed", action: command });
    if (event.status === "declined") return;
    const exitCode = typeof event.exit_code === "number" ? event.exit_code : null;
    commandFact({ command, exitCode, output: asText(event.aggregated_output) }, {
      ...this.#site,
      folder: asText(event.cwd),
    });
  }

  #item(item: Row): void {
    const emit = this.#emit;
    const type = asText(item.type);
    if (type === "reasoning") return emit({ kind: "reasoning", tokens: encryptedTokens(item) });
    if (this.#state.replaying && item.role !== "developer") {
      return itemEntries(item).forEach((entry) => emit({ ...entry, copy: true }));
    }
    if (type.endsWith("_call_output")) return this.#output(item);
    const calls = type === "function_call" || type === "custom_tool_call" || type === "local_shell_call";
    const call = calls ? callOf(item) : undefined;
    const entries = itemEntries(item, call);
    entries.forEach(emit);
    if (call) {
      this.#state.compacting = false;
      setBounded(this.#calls, [call.id, call]);
      const holdsUp = call.name === "request_user_input";
      for (const [id, text] of Object.entries(call.questions ?? {})) {
        emit({ kind: "question", text, id: holdsUp ? undefined : id });
      }
    } else if (!entries.some(({ kind }) => kind === "user")) entries.forEach((entry) => this.#message(entry));
  }

  #message(entry: Said): void {
    const { text } = entry;
    if (entry.kind === "assistant") {
      const plan = tagged(text, "proposed_plan");
      if (!plan) return;
      this.#state.plan = scrub(plan);
      this.#emit({ kind: "plan", change: "proposed", text: plan });
    } else if (entry.kind !== "context" || entry.hook) return;
    else if (entry.relay?.role === "message") this.#state.relayed = hash(text.trim());
    else if (entry.relay && endsAgent(text)) this.#emit({ kind: "work_ended", id: entry.relay.from });
    else if (text.startsWith("<subagent_notification>")) {
      const notice = parseRow(tagged(text, "subagent_notification")) ?? {};
      statusFacts([[asText(notice.agent_id ?? notice.agent_path), notice.status]], this.#site);
    } else if (text.startsWith("<user_shell_command>")) {
      this.#emit({ kind: "user", text: tagged(text, "command"), via: "shell", unseen: true });
    }
  }

  #answers(result: Said, { questions }: Call): void {
    const answers = answersIn(result.text);
    const user_text = answers.map(([, answer]) => answer).join("\n");
    this.#emit(result.kind === "tool_result" && user_text ? { ...result, user_text } : result);
    this.#emit({ kind: "question_closed" });
    for (const [id, text] of answers) {
      this.#emit({ kind: "user", text, via: "answer", context: questions?.[id], unseen: true });
    }
  }

  #output(item: Row): void {
    const own = this.#calls.get(asText(item.call_id));
    this.#calls.delete(asText(item.call_id));
    const settled = !own || own.reported && !own.plan && !own.target && own.name !== "exec";
    const [result] = itemEntries(item);
    if (!result) return;
    if (own?.name === "request_user_input") return this.#answers(result, own);
    this.#emit(result);
    if (settled) return;
    const { text } = result;
    // A refused question was never put to the user.
    if (own.questions && !text.startsWith("{")) {
      for (const id in own.questions) this.#emit({ kind: "question_closed", id });
    }
    // `write_stdin` and `wait` return the rest of a command that was still running.
    const key = `running:${own.target}`;
    const call = this.#calls.get(key) ?? own;
    const running = outputFacts(call === own ? own : { ...call, plan: undefined }, text, this.#site);
    if (running !== undefined && running === own.target) return;
    if (this.#calls.delete(key)) this.#emit({ kind: "work_ended", id: own.target });
    if (running === undefined) return;
    setBounded(this.#calls, [`running:${running}`, call]);
    // A script that still runs has a cell's id, which says nothing of its command.
    if (text.startsWith("Script running")) return;
    const { command = `one of: ${call.subjects.join(" | ")}`, folder } = call;
    const output = call.command ? printedIn(call.name, text).output : "";
    commandFact({ command, exitCode: null, output, runsAs: running }, { ...this.#site, folder });
  }
}
