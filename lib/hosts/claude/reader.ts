import type { Emit } from "../../model/event.ts";
import { asList, asNumber, asRow, asText, contentText, type Row } from "../../model/json.ts";
import { isBrief } from "../../model/markup.ts";
import type { Ledger } from "../../record/ledger.ts";
import { hash } from "../../text/hash.ts";
import { itemId } from "../../text/item_id.ts";
import { scrubDeep } from "../../text/redact.ts";
import type { EventReader, ReaderSetup } from "../host.ts";
import { setBounded } from "../set_bounded.ts";
import { admit, type Branches, passMessage, passPrompt } from "./branches.ts";
import { preservedBy } from "./history.ts";
import { gaugeOf, isBoundary, isModelOutput } from "./gauge.ts";
import { type Queue, queuedWords, queueOperation } from "./queue.ts";
import {
  actionOf,
  type Call,
  callEvents,
  EDITORS,
  isAgentTool,
  notificationEvents,
  type Outcome,
  resultEvents,
  slimCall,
  slimOutcome,
} from "./tools.ts";
import {
  answersIn,
  blocksOf,
  denialIn,
  isSynthetic,
  PLAN_REPLAY,
  queuedIn,
  type Typed,
  typedIn,
} from "./typed.ts";

interface Saved {
  tree: Branches;
  queue: Queue;
  calls: [string, Call][];
  early: [string, Outcome][];
}

/** Turns the rows of a Claude Code transcript into events. */
export class ClaudeReader implements EventReader {
  readonly #emit: Emit;
  readonly #ledger: Ledger;
  readonly #tree: Branches;
  readonly #queue: Queue;
  readonly #calls: Map<string, Call>;
  /** Results that were written before their calls. */
  readonly #early: Map<string, Outcome>;
  #cwd = "";
  #branch?: unknown;

  constructor({ emit, ledger, saved }: ReaderSetup) {
    const state = saved as Saved | undefined;
    this.#emit = emit;
    this.#ledger = ledger;
    this.#tree = state?.tree ?? { recent: [], lead: [], forked: false, linked: false };
    this.#queue = state?.queue ?? { waiting: [], delivered: [] };
    this.#calls = new Map(state?.calls);
    this.#early = new Map(state?.early);
  }

  save({ quotes }: { quotes: boolean }): Saved {
    const waiting = this.#queue.waiting.map((entry) => quotes ? entry : { ...entry, text: "" });
    return {
      tree: this.#tree,
      queue: { waiting, delivered: this.#queue.delivered },
      calls: [...this.#calls].map(([id, call]) => [id, scrubDeep(slimCall(call))]),
      early: [...this.#early].map(([id, outcome]) => [id, scrubDeep(outcome)]),
    };
  }

  read(row: Row, offset: number): void {
    if (row.type === "queue-operation") return queueOperation(this.#queue, row, this.#emit);
    if (!admit(this.#tree, row, { ledger: this.#ledger, offset })) return;
    if (row.copyOf !== undefined || row.rowSource === "hook") return passMessage(this.#tree);
    if (row.isSidechain === true) return this.#delegated(row);
    if (row.type === "progress") return this.#delegated(asRow(asRow(row.data).message));

    if (row.type === "user") this.#user(row, offset);
    else if (row.type === "assistant") this.#assistant(row);
    else if (row.type === "attachment") this.#attachment(asRow(row.attachment));
    else if (row.type === "system") this.#system(row, offset);
  }

  #place(row: Row): void {
    const cwd = asText(row.cwd);
    if (!cwd || cwd === this.#cwd && row.gitBranch === this.#branch) return;
    this.#cwd = cwd;
    this.#branch = row.gitBranch;
    // "HEAD" stands for a detached head, or for no repository at all.
    const branch = row.gitBranch === undefined ? undefined : asText(row.gitBranch).replace(/^HEAD$/, "");
    this.#emit({
      kind: "place",
      cwd,
      branch,
    });
  }

  #assistant(row: Row): void {
    passMessage(this.#tree);
    // The host writes an API error as a message of its own making.
    if (asRow(row.message).model === "<synthetic>") {
      this.#emit({ kind: "turn", change: "failed" });
    }
    if (!isModelOutput(row)) return;
    this.#place(row);
    const usage = gaugeOf(row);
    if (typeof usage === "object") this.#emit({ kind: "usage", ...usage });
    for (const block of blocksOf(row)) {
      if (block.type === "tool_use") this.#call(block, false);
      const text = block.type === "text" ? asText(block.text) : "";
      if (text.trim()) {
        this.#emit({ kind: "reply", text, final: asRow(row.message).stop_reason !== "tool_use" });
      }
    }
  }

  #call(block: Row, delegated: boolean): void {
    const call: Call = { id: asText(block.id), name: asText(block.name), input: asRow(block.input) };
    if (delegated) call.delegated = true;
    else callEvents(call, this.#emit);
    const outcome = this.#early.get(call.id);
    if (!outcome) return setBounded(this.#calls, [call.id, call]);
    this.#early.delete(call.id);
    resultEvents(call, outcome, { emit: this.#emit, cwd: this.#cwd });
  }

  /** A subagent's row, inline in 1.x and inside progress rows in early 2.1. Only its edits matter. */
  #delegated(row: Row): void {
    if (row.message === undefined) return;
    for (const block of blocksOf(row)) {
      if (block.type === "tool_use" && EDITORS.includes(asText(block.name))) this.#call(block, true);
      if (block.type === "tool_result" && this.#calls.get(asText(block.tool_use_id))?.delegated) {
        this.#result({}, block);
      }
    }
  }

  #result(row: Row, block: Row): void {
    const emit = this.#emit;
    const callId = asText(block.tool_use_id);
    const call = this.#calls.get(callId);
    this.#calls.delete(callId);
    const denial = call?.delegated ? undefined : denialIn(row, block);
    const words: Typed[] = denial
      ? [{ text: denial, via: "denial", context: call && actionOf(call) }]
      : answersIn(row);
    for (const typed of words) {
      emit({ kind: "request", ...typed, id: itemId({ kind: "tool_result", call_id: callId, text: "" }) });
    }

    const text = denial !== undefined
      ? "Permission denied"
      : words.length > 0
      ? ""
      : contentText(block.content);
    const outcome = { text, failed: block.is_error === true, details: asRow(row.toolUseResult) };
    if (!call) return setBounded(this.#early, [callId, slimOutcome(outcome)], 16);
    const decides = !call.delegated && call.name !== "ExitPlanMode" && call.name !== "AskUserQuestion";
    if (decides && (denial !== undefined || !outcome.failed || text.startsWith("Exit code"))) {
      emit({ kind: denial === undefined ? "allowed" : "denied", action: actionOf(call) });
    }
    resultEvents(call, outcome, { emit, cwd: this.#cwd });
  }

  #user(row: Row, offset: number): void {
    const emit = this.#emit;
    const blocks = blocksOf(row);
    const results = blocks.filter((block) => block.type === "tool_result");
    const texts = blocks.filter((block) => block.type === "text").map((block) => asText(block.text));
    const typed = isSynthetic(row) ? [] : texts.flatMap((text) => typedIn(text) ?? []);

    if (results.length > 0) passMessage(this.#tree);
    else if (typed.length > 0) this.#prompt(offset);
    this.#place(row);
    for (const block of results) this.#result(row, block);

    for (const text of texts) {
      if (text.startsWith("[Request interrupted by user")) emit({ kind: "turn", change: "interrupted" });
      if (!/^<(?:\w+-notification|teammate-message)/.test(text)) continue;
      notificationEvents(text, emit);
      if (results.length === 0) emit({ kind: "turn", change: "woken" });
    }
    if (row.planContent !== undefined) {
      emit({
        kind: "plan",
        change: "approved",
        text: asText(row.planContent) || (texts[0] ?? "").replace(PLAN_REPLAY, ""),
      });
    }
    for (const words of typed) {
      if (words.context === "/exit") emit({ kind: "work_ended" });
      // A command for the model is a request even with no arguments.
      const text = words.text || (words.via === "command" ? words.context ?? "" : "");
      const via = results.length > 0 && words.via === "prompt" ? "mid_turn" : words.via;
      if (text) emit({ kind: "request", ...words, text, via, id: itemId({ kind: "user", text }) });
    }
  }

  #prompt(offset: number): void {
    const earlier = passPrompt(this.#tree, { ledger: this.#ledger, offset });
    if (earlier !== undefined) this.#emit({ kind: "rewind", to: earlier });
    // A new turn shows that a foreground agent died with the old one.
    for (const { id, name } of this.#calls.values()) {
      if (isAgentTool(name)) this.#emit({ kind: "work_ended", id });
    }
    // Forgetting the place makes the next row state it again, in case the last statement is rewound.
    this.#cwd = "";
  }

  #attachment(attachment: Row): void {
    const emit = this.#emit;
    if (attachment.type === "queued_command") {
      notificationEvents(contentText(attachment.prompt), emit);
      const text = queuedIn(attachment);
      if (text) queuedWords(this.#queue, text, emit);
    } else if (attachment.type === "hook_additional_context") {
      if (asList(attachment.content).map(asText).some(isBrief)) emit({ kind: "brief" });
    } else if (attachment.type === "task_status") {
      if (/^(?:completed|failed|killed)$/.test(asText(attachment.status))) {
        emit({ kind: "work_ended", id: asText(attachment.taskId) });
      }
    } else if (attachment.type === "environment" && attachment.snapshot) {
      const { isWorktree, workingDirectory } = asRow(attachment.snapshot);
      emit({ kind: "place", worktree: isWorktree === true ? asText(workingDirectory) : "" });
    }
  }

  #system(row: Row, offset: number): void {
    if (row.subtype === "stop_hook_summary" || row.subtype === "turn_duration") {
      // A Stop hook that objects sends the agent back to work on the same request.
      if (asList(row.hookErrors).length === 0) this.#emit({ kind: "turn", change: "ended" });
    } else if (isBoundary(row)) {
      passMessage(this.#tree);
      const { trigger, preTokens } = asRow(row.compactMetadata);
      const kept = preservedBy(row).map((uuid) => this.#ledger.get(hash(uuid)) ?? offset);
      this.#emit({
        kind: "compaction",
        trigger: trigger === "manual" ? "manual" : "auto",
        tokensBefore: asNumber(preTokens) || undefined,
        from: kept.reduce((oldest, at) => Math.min(oldest, at), offset),
      });
    }
  }
}
