import { type Emit, isSaid, type Relay, type Said } from "../../model/entry.ts";
import { asList, asNumber, asRow, asText, contentText, jsonText, type Row } from "../../model/json.ts";
import { carriedSkill, isGateSummary } from "../../model/markup.ts";
import { hash } from "../../text/hash.ts";
import { IMAGE_TOKENS, tokensOf } from "../../text/measure.ts";
import { nameOf } from "../../text/paths.ts";
import { scrubDeep } from "../../text/redact.ts";
import type { Reader, ReaderSetup } from "../format.ts";
import { setBounded } from "../set_bounded.ts";
import { attachmentEntries } from "./attachments.ts";
import { admit, type Branches, passMessage, passPrompt } from "./branches.ts";
import { isShell } from "./commands.ts";
import { gaugeOf, isBoundary } from "./gauge.ts";
import { endsIn, relayIn, wakes } from "./notices.ts";
import { PLAN_REPLAY, replayIn } from "./plan_replay.ts";
import { type Queue, queuedWords, queueOperation, storable } from "./queue.ts";
import {
  actionOf,
  type Call,
  callEntry,
  callFacts,
  EDITORS,
  isAgentTool,
  type Outcome,
  reportIn,
  resultFacts,
  slimCall,
  slimOutcome,
} from "./tools.ts";
import { answersIn, blocksOf, denialIn, queuedIn, type Typed, typedInRow } from "./typed.ts";

interface Saved {
  tree: Branches;
  queue: Queue;
  calls: [string, Call][];
  early: [string, Outcome][];
  /** Whether the latest reply was a fork's copy of its parent's. */
  copied?: boolean;
  /** Whether the agent has acted at all, and whether its latest call proposed a plan. */
  stage?: "acted" | "planned";
}

const IMAGE_SOURCE = /\[Image:? source: ([^\],\n]+)/g;
const SKILL_BODY = /^Base directory for this skill: (.+)/;
/** `Now the tests:`, `Let me read it.` and `I'll start there.` at a text's end, but not `Let me know.` */
const ANNOUNCES =
  /(?:[:：]|(?:^|[.!] |\n)(?:Now,? )?(?:[Ll]et me (?!know)|I'll |I need to )(?:[^.?\n]|\.\S)*\.?)$/;

/** Older versions write a text before they know why its message stops, so only its wording can say. */
function isFinal(text: string, stopReason: unknown): boolean {
  if (stopReason) return stopReason !== "tool_use";
  const ending = text.trimEnd().slice(-300);
  return ending.includes("?") || !ANNOUNCES.test(ending);
}

/** Turns the rows of a Claude Code transcript into entries. */
export class ClaudeReader implements Reader {
  readonly #setup: ReaderSetup;
  readonly #tree: Branches;
  readonly #queue: Queue;
  readonly #calls: Map<string, Call>;
  /** Results that were written before their calls. */
  readonly #early: Map<string, Outcome>;
  #emit: Emit;
  #cwd = "";
  #branch?: unknown;
  #copied: boolean;
  #stage: Saved["stage"];

  constructor(setup: ReaderSetup) {
    const saved = setup.saved as Saved | undefined;
    this.#setup = setup;
    this.#emit = setup.emit;
    this.#tree = saved?.tree ?? { recent: [], lead: [], forked: false, linked: false };
    this.#queue = saved?.queue ?? { waiting: [], delivered: [] };
    this.#calls = new Map(saved?.calls);
    this.#early = new Map(saved?.early);
    this.#copied = saved?.copied === true;
    this.#stage = saved?.stage;
  }

  save({ quotes }: { quotes: boolean }): Saved {
    const waiting = this.#queue.waiting.map(({ key, text }) => ({ key, text: quotes ? storable(text) : "" }));
    return {
      tree: this.#tree,
      copied: this.#copied,
      stage: this.#stage,
      queue: { waiting, delivered: this.#queue.delivered },
      calls: [...this.#calls].map(([id, call]) => [id, scrubDeep(slimCall(call, quotes))]),
      early: quotes ? [...this.#early].map(([id, outcome]) => [id, scrubDeep(outcome)]) : [],
    };
  }

  read(row: Row, offset: number): void {
    const { emit, ledger, whole, overlaps, sparse } = this.#setup;
    // The row that delivers a queued message may not repeat its text.
    if (sparse && row.operation === "enqueue") {
      return queuedWords(this.#queue, contentText(row.content), emit);
    }
    if (row.type === "queue-operation") return overlaps ? undefined : queueOperation(this.#queue, row, emit);
    const opens = this.#tree.recent.length === 0;
    if (!admit(this.#tree, row, { ledger, offset, overlaps })) return;
    if (row.isSidechain === true) return this.#delegated(row);
    if (row.copyOf !== undefined || row.rowSource === "hook") {
      if (whole) this.#copy(row, offset);
      return passMessage(this.#tree);
    }
    if (opens && isBoundary(row)) emit({ kind: "link", link: { id: "", compaction: asText(row.uuid) } });
    this.#original(row, offset);
  }

  #original(row: Row, offset: number): void {
    if (row.type === "user") this.#user(row, offset);
    else if (row.type === "assistant") this.#assistant(row);
    else if (row.type === "system") this.#system(row);
    else if (row.type === "progress") this.#delegated(asRow(asRow(row.data).message));
    else if (row.type === "attachment") {
      const text = queuedIn(asRow(row.attachment));
      if (text) queuedWords(this.#queue, text, this.#emit);
      else attachmentEntries(asRow(row.attachment)).forEach(this.#emit);
    }
  }

  /** A row that a mod's replacement wrote: the model sees it, but nothing happened. */
  #copy(row: Row, offset: number): void {
    const { emit } = this.#setup;
    this.#emit = (entry) => {
      if (entry.kind === "reasoning") emit(entry);
      else if (isSaid(entry) && !entry.unseen) emit({ ...entry, copy: true });
    };
    this.#original(row, offset);
    this.#emit = emit;
  }

  #place(row: Row): void {
    const cwd = asText(row.cwd);
    if (!cwd || cwd === this.#cwd && row.gitBranch === this.#branch) return;
    this.#cwd = cwd;
    this.#branch = row.gitBranch;
    // "HEAD" stands for a detached head, or for no repository at all.
    const branch = row.gitBranch === undefined ? undefined : asText(row.gitBranch).replace(/^HEAD$/, "");
    this.#emit({ kind: "place", cwd, branch });
  }

  #assistant(row: Row): void {
    const emit = this.#emit;
    const { model, stop_reason } = asRow(row.message);
    passMessage(this.#tree);
    // The host writes an API error as a message of its own making.
    if (model === "<synthetic>" && row.rowSource !== "hook") return emit({ kind: "turn", change: "failed" });
    this.#place(row);
    // What the parent of a fork had started does not run in the fork.
    const copied = row.forkedFrom !== undefined || (row.requestSessionId ?? row.sessionId) !== row.sessionId;
    if (this.#copied && !copied) emit({ kind: "work_ended", only: "runs" });
    this.#copied = copied;
    this.#stage ??= "acted";
    const usage = gaugeOf(row);
    if (typeof usage === "object") emit({ kind: "usage", ...usage });
    for (const block of blocksOf(row)) {
      const text = block.type === "text" ? asText(block.text) : "";
      if (text.trim()) emit({ kind: "assistant", text, final: isFinal(text, stop_reason) });
      else if (block.type === "tool_use") this.#call(block, { cwd: this.#cwd });
      else if (this.#setup.whole) emit({ kind: "reasoning", tokens: tokensOf(asText(block.thinking)) });
    }
  }

  #call(block: Row, site: Pick<Call, "cwd" | "delegated">): void {
    const call: Call = { id: asText(block.id), name: asText(block.name), input: asRow(block.input), ...site };
    if (!call.delegated) {
      this.#stage = call.name === "ExitPlanMode" ? "planned" : "acted";
      this.#emit(callEntry(call, this.#setup.whole ? jsonText(block.input) : ""));
      callFacts(call, this.#emit);
    }
    const outcome = this.#early.get(call.id);
    if (!outcome) return setBounded(this.#calls, [call.id, call]);
    this.#early.delete(call.id);
    resultFacts(call, outcome, { emit: this.#emit, cwd: this.#cwd });
  }

  /** A subagent's row, inline in 1.x and inside progress rows in early 2.1. Only its edits and commands matter. */
  #delegated(row: Row): void {
    if (row.message === undefined) return;
    const cwd = asText(row.cwd) || this.#cwd;
    for (const block of blocksOf(row)) {
      const name = asText(block.name);
      if (block.type === "tool_use" && (EDITORS.includes(name) || isShell(name))) {
        this.#call(block, { delegated: true, cwd });
      }
      const call = block.type === "tool_result" ? this.#calls.get(asText(block.tool_use_id)) : undefined;
      if (!call?.delegated) continue;
      this.#calls.delete(call.id);
      resultFacts(call, outcomeOf(row, block), { emit: this.#emit, cwd: this.#cwd });
    }
  }

  #result(row: Row, block: Row): void {
    const emit = this.#emit;
    const call_id = asText(block.tool_use_id);
    const call = this.#calls.get(call_id);
    this.#calls.delete(call_id);
    const outcome = outcomeOf(row, block);
    const denial = denialIn(row, { result: block, tool: call?.name ?? "" });
    const words: Typed[] = denial
      ? [{ text: denial, via: "denial", context: call && actionOf(call) }]
      : call?.name === "AskUserQuestion"
      ? answersIn(outcome.details)
      : [];

    const result: Said = {
      kind: "tool_result",
      call_id,
      text: outcome.text,
      relay: call && reportIn(call, outcome),
    };
    const images = asList(block.content).filter((part) => asRow(part).type === "image").length;
    if (outcome.failed) result.is_error = true;
    if (images > 0) result.hiddenTokens = images * IMAGE_TOKENS;
    if (words.length > 0) {
      result.user_text = denial || words.map(({ context, text }) => `${context} ${text}`).join("\n");
    }
    emit(result);
    for (const typed of words) emit({ kind: "user", ...typed, unseen: true });

    if (denial !== undefined) Object.assign(outcome, { text: "Permission denied", objected: denial !== "" });
    // Where rows are missing, the call was passed over and will not come. Redacting its result would be for nothing.
    if (!call && this.#setup.sparse) return;
    if (!call) return setBounded(this.#early, [call_id, slimOutcome(outcome)], 16);
    const decides = call.name !== "ExitPlanMode" && call.name !== "AskUserQuestion";
    if (decides && (denial !== undefined || !outcome.failed || outcome.text.startsWith("Exit code"))) {
      emit({ kind: denial === undefined ? "allowed" : "denied", action: actionOf(call) });
    }
    resultFacts(call, outcome, { emit, cwd: this.#cwd });
  }

  #user(row: Row, offset: number): void {
    const blocks = blocksOf(row);
    const midTurn = blocks.some(({ type }) => type === "tool_result");
    const texts = blocks.filter(({ type }) => type === "text").map(({ text }) => asText(text));
    // Early versions mark the row in no way, and write it as a second root of the same file.
    const replays = row.planContent !== undefined ||
      this.#stage === "planned" && this.#tree.forked && texts[0]?.startsWith(PLAN_REPLAY);
    if (replays) return this.#replay(row, texts.join("\n"));
    // The host runs its own commands locally, and starts no turn for them.
    const local = row.rowSource === "local" && row.turnOrigin === undefined &&
      texts[0]?.startsWith("<command-name>");
    const typed = typedInRow(row, texts).map((words) =>
      words?.via === "command" && local ? { ...words, via: "setting" as const } : words
    );
    if (midTurn) passMessage(this.#tree);
    else if (typed.some(Boolean)) this.#prompt(offset);
    this.#place(row);

    let index = 0;
    for (const block of blocks) {
      if (block.type === "tool_result") this.#result(row, block);
      else if (block.type === "image") {
        this.#emit({ kind: "context", text: "[image]", hiddenTokens: IMAGE_TOKENS });
      } else if (block.type === "text") {
        const text = asText(block.text);
        const words = typed[index++];
        const ours = row.rowSource === "hook" && text.startsWith("<prep-compact-");
        if (words && !ours) {
          this.#typed(midTurn && words.via === "prompt" ? { ...words, via: "mid_turn" } : words, text);
        } else if (text.trim()) this.#injected(row, { text, midTurn });
      }
    }
  }

  /** The row that opens the context after a plan was approved with "clear context". */
  #replay(row: Row, text: string): void {
    passMessage(this.#tree);
    const { link, entries } = replayIn(row, text);
    if (this.#stage) this.#emit({ kind: "cleared" });
    else if (link) this.#emit({ kind: "link", link });
    this.#stage = "acted";
    this.#cwd = "";
    this.#place(row);
    entries.forEach(this.#emit);
  }

  #typed(words: Typed, raw: string): void {
    const emit = this.#emit;
    if (words.context === "/exit") emit({ kind: "work_ended", only: "runs" });
    if (words.context === "/goal" && words.text) {
      emit({ kind: "goal", text: words.via === "command" ? words.text : "" });
    }
    // A command for the model is a request even with no arguments.
    if (words.via !== "setting") {
      return emit({ kind: "user", ...words, text: words.text || words.context || raw });
    }
    emit({ kind: "context", text: raw });
    if (words.text) emit({ kind: "user", ...words, unseen: true });
  }

  #injected(row: Row, { text, midTurn }: { text: string; midTurn: boolean }): void {
    const emit = this.#emit;
    if (row.isCompactSummary === true || isGateSummary(text)) return emit({ kind: "summary", text });
    const folder = SKILL_BODY.exec(text)?.[1];
    const scheduled = row.turnOrigin === "scheduled" || row.scheduledTaskId !== undefined;
    const relay: Relay | undefined = scheduled
      ? { role: "message", from: "a schedule that the agent set", text }
      : relayIn(text);
    for (const [, path = ""] of text.startsWith("[Image") ? text.matchAll(IMAGE_SOURCE) : []) {
      emit({ kind: "image", path });
    }
    emit({ kind: "context", text, relay, skill: folder ? nameOf(folder) : carriedSkill(text) });
    if (text.startsWith("[Request interrupted by user")) emit({ kind: "turn", change: "interrupted" });
    endsIn(text).forEach(emit);
    if (wakes(text) && !midTurn) emit({ kind: "turn", change: "woken" });
  }

  #prompt(offset: number): void {
    const earlier = passPrompt(this.#tree, { ledger: this.#setup.ledger, offset });
    if (earlier !== undefined) this.#emit({ kind: "rewind", to: earlier });
    // A new turn shows that a foreground agent died with the old one.
    for (const { id, name } of this.#calls.values()) {
      if (isAgentTool(name)) this.#emit({ kind: "work_ended", id });
    }
    // Forgetting the place makes the next row state it again, in case the last statement is rewound.
    this.#cwd = "";
  }

  #system(row: Row): void {
    if (row.subtype === "stop_hook_summary" || row.subtype === "turn_duration") {
      // A Stop hook that objects sends the agent back to work on the same request.
      if (asList(row.hookErrors).length === 0) this.#emit({ kind: "turn", change: "ended" });
    } else if (row.subtype === "scheduled_task_fire") {
      this.#emit({ kind: "work_fired", id: asText(row.taskId) });
    } else if (isBoundary(row)) {
      passMessage(this.#tree);
      const { trigger, preTokens, preservedMessages } = asRow(row.compactMetadata);
      const kept = this.#tree.kept = asList(asRow(preservedMessages).uuids).map((uuid) => hash(asText(uuid)));
      this.#emit({
        kind: "compaction",
        id: asText(row.uuid),
        trigger: trigger === "manual" ? "manual" : "auto",
        tokensBefore: asNumber(preTokens) || undefined,
        keeps: kept.flatMap((id) => this.#setup.ledger.get(id) ?? []),
      });
    }
  }
}

function outcomeOf(row: Row, result: Row): Outcome {
  return {
    text: contentText(result.content),
    failed: result.is_error === true,
    details: asRow(row.toolUseResult),
  };
}
