import { asList, asNumber, asRow, asText, contentText, jsonText, type Row } from "../../model/json.ts";
import { SKILL_NAME } from "../../model/markup.ts";
import { hash } from "../../text/hash.ts";
import { IMAGE_TOKENS, tokensOf } from "../../text/measure.ts";
import { scrubDeep } from "../../text/redact.ts";
import type { Reader, ReaderSetup } from "../format.ts";
import { setBounded } from "../set_bounded.ts";
import { gaugeOf, isBrokenOff, isHeader } from "./rows.ts";
import { type Call, callEntry, callFacts, resultEntries, slimCall } from "./tools.ts";
import { typedEntries } from "./typed.ts";

interface State {
  cwd: string;
  /** The header's position. It is unknown if the reading began after it. */
  root?: number;
  /** How many rows follow the header. Format 1 has no ids, and names a row by that. */
  rows: number;
  /** The hashed id of the newest row. */
  leaf?: number;
  /** The agent is between two steps of a turn. */
  working: boolean;
  /** When the row before this one was written. */
  written?: string;
}

/** pi does not record why it compacted. Between turns, it does so by itself only when a large window is full. */
const LEAST_AUTOMATIC = 100_000;

/** Turns the rows of a pi session into entries. A fork copies its parent's rows, so it needs no link. */
export class PiReader implements Reader {
  readonly #setup: ReaderSetup;
  readonly #calls: Map<string, Call>;
  #state: State;

  constructor(setup: ReaderSetup) {
    const saved = setup.saved as { state: State; calls: [string, Call][] } | undefined;
    this.#setup = setup;
    this.#state = saved?.state ?? { cwd: "", rows: 0, working: false };
    this.#calls = new Map(saved?.calls);
  }

  save({ quotes }: { quotes: boolean }): unknown {
    return scrubDeep({
      state: this.#state,
      calls: [...this.#calls].map(([id, call]) => [id, slimCall(call, quotes)]),
    });
  }

  read(row: Row, position: number): void {
    const { emit } = this.#setup;
    if (isHeader(row)) {
      this.#state = { cwd: asText(row.cwd), root: position, rows: 0, working: false };
      return emit({ kind: "place", cwd: this.#state.cwd });
    }
    if (!this.#admit(row, position)) return;
    if (row.type === "message") this.#message(asRow(row.message));
    else if (row.type === "custom_message") this.#custom(row);
    else if (row.type === "compaction") this.#compaction(row, position);
    else if (row.type === "branch_summary") {
      const text = asText(row.summary);
      emit({
        kind: "context",
        text,
        relay: { role: "report", from: "summary of a branch that the user left", text },
      });
    }
    this.#state.written = asText(row.timestamp).slice(0, 30);
  }

  /** Takes a row into the tree, and returns whether it is new. One that does not follow the leaf starts a branch. */
  #admit({ id, parentId }: Row, position: number): boolean {
    const { emit, ledger, overlaps } = this.#setup;
    const state = this.#state;
    const key = hash(asText(id) || `#${++state.rows}`);
    const branches = id && parentId !== undefined && state.leaf !== undefined &&
      state.leaf !== hash(asText(parentId));
    state.leaf = key;
    if (overlaps && id && ledger.get(key) !== undefined) return false;
    const parent = !branches
      ? undefined
      : parentId === null
      ? state.root
      : ledger.get(hash(asText(parentId)));
    if (parent !== undefined) {
      emit({ kind: "rewind", to: parent + 1 });
      state.working = false;
    }
    ledger.set(key, position);
    return true;
  }

  #message(message: Row): void {
    const { emit } = this.#setup;
    const state = this.#state;
    switch (message.role) {
      case "user":
        // One that was typed later has waited for no step: the turn had broken off.
        state.working &&= !(asNumber(message.timestamp) > Date.parse(state.written ?? ""));
        typedEntries(contentText(message.content), state.working ? "mid_turn" : "prompt").forEach(emit);
        for (const block of asList(message.content)) {
          if (asRow(block).type === "image") {
            emit({ kind: "context", text: "[image]", hiddenTokens: IMAGE_TOKENS });
          }
        }
        return;
      case "assistant":
        return this.#assistant(message);
      case "toolResult": {
        const id = asText(message.toolCallId);
        resultEntries(message, { call: this.#calls.get(id), cwd: state.cwd }).forEach(emit);
        return void this.#calls.delete(id);
      }
      case "bashExecution":
        return this.#typedCommand(message);
      case "custom":
      case "hookMessage":
        return this.#custom(message);
    }
  }

  #assistant(message: Row): void {
    const { emit, whole } = this.#setup;
    const blocks = asList(message.content).map(asRow);
    const broken = isBrokenOff(message);
    const calls = blocks.filter(({ type }) => type === "toolCall" && !broken);
    const final = !broken && calls.length === 0 && message.stopReason !== "length";
    const usage = gaugeOf({ message });
    const text = contentText(blocks);
    if (typeof usage === "object") emit({ kind: "usage", ...usage });
    for (const { thinking } of whole && !broken ? blocks : []) {
      if (thinking) emit({ kind: "reasoning", tokens: tokensOf(asText(thinking)) });
    }
    if (text.trim()) emit({ kind: "assistant", text, final, ...broken && { unseen: true } });
    for (const { id, name, arguments: input } of calls) {
      const call = { id: asText(id), name: asText(name), input: asRow(input) };
      setBounded(this.#calls, [call.id, call]);
      emit(callEntry(call, whole ? jsonText(input) : ""));
      callFacts(call).forEach(emit);
    }
    this.#state.working = calls.length > 0;
    if (calls.length > 0) return;
    // No call outlives its turn.
    emit({ kind: "work_ended", only: "runs" });
    emit({
      kind: "turn",
      change: final ? "ended" : message.stopReason === "aborted" ? "interrupted" : "failed",
    });
  }

  /** `!command`. With `!!` the user keeps it from the model, and so from us. */
  #typedCommand({ command, output, exitCode, excludeFromContext }: Row): void {
    const { emit } = this.#setup;
    if (excludeFromContext === true) return;
    emit({ kind: "user", text: asText(command), via: "shell" });
    emit({ kind: "context", text: asText(output) });
    emit({
      kind: "command",
      command: asText(command),
      directory: this.#state.cwd,
      exitCode: typeof exitCode === "number" ? exitCode : null,
      output: asText(output),
    });
  }

  #custom({ customType, content }: Row): void {
    this.#setup.emit({
      kind: "context",
      text: contentText(content),
      ...customType === SKILL_NAME && { hook: true },
    });
  }

  #compaction(row: Row, position: number): void {
    const { emit, ledger } = this.#setup;
    const { root, working } = this.#state;
    const tokensBefore = asNumber(row.tokensBefore) || undefined;
    const first = asText(row.firstKeptEntryId) || `#${asNumber(row.firstKeptEntryIndex)}`;
    // A reading that began after the header began at the tail, and cannot count rows.
    const found = root === undefined && !row.id ? undefined : ledger.get(hash(first));
    emit({
      kind: "compaction",
      id: asText(row.id ?? row.timestamp),
      trigger: working || (tokensBefore ?? 0) >= LEAST_AUTOMATIC ? "auto" : "manual",
      tokensBefore,
      midTurn: working,
      keepsFrom: found ?? (root === undefined ? 0 : position),
    });
    emit({ kind: "summary", text: asText(row.summary) });
  }
}
