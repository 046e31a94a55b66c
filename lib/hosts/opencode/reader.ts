import { isSaid } from "../../model/entry.ts";
import { asList, asNumber, asRow, asText, contentText, jsonText, type Row } from "../../model/json.ts";
import { hash } from "../../text/hash.ts";
import { tokensOf } from "../../text/measure.ts";
import { absolute } from "../../text/paths.ts";
import { scrubDeep } from "../../text/redact.ts";
import type { Reader, ReaderSetup } from "../format.ts";
import { gaugeOf, messageIn } from "./messages.ts";
import { callEntry, isAgent, isShell, refusalIn, resultEntries, type Tool, toolIn } from "./tools.ts";
import { noticeEntries, typedEntries } from "./typed.ts";

interface State {
  cwd: string;
  /** The repository's root, from which version 2 names the files of a snapshot. */
  root: string;
  /** When the session was made. Older messages are a fork's copies of its parent's. */
  created?: number;
  /** The agent is between two steps of a turn. */
  working?: boolean;
  /** Version 1, which stores a message as it is typed: when the latest step ended. */
  stepEnded?: number;
  /** Version 1: the compaction that was last announced. */
  marker?: { id: string; auto: boolean; tail: string };
  /** Version 1: the hash of the latest prompt, and whether an overflow will make the host send it again. */
  prompt?: number;
  replays?: boolean;
  /** Version 1: the next reply is no reply, but a command that the user has run. */
  typedCommand?: boolean;
}

const TYPED_COMMAND = "The following tool was executed by the user";

/** Turns the messages of an OpenCode session into entries. A fork copies its parent's, so it needs no link. */
export class OpenCodeReader implements Reader {
  readonly #setup: ReaderSetup;
  #state: State;

  constructor(setup: ReaderSetup) {
    this.#setup = setup;
    this.#state = setup.saved as State | undefined ?? { cwd: "", root: "" };
  }

  save(): State {
    return scrubDeep(this.#state);
  }

  read(row: Row, position: number): void {
    const { emit, ledger, overlaps } = this.#setup;
    if (row.type === "opencode") {
      this.#state = { cwd: "", root: "", created: asNumber(asRow(asRow(row.session).time).created) };
      return this.#move(asRow(row.session));
    }
    const message = messageIn(row);
    const key = hash(asText(message.id));
    if (overlaps && ledger.get(key) !== undefined) return;
    ledger.set(key, position);
    switch (message.type) {
      case "user":
        return this.#user(message);
      case "assistant":
        return this.#assistant(message);
      case "synthetic":
      case "system":
        return noticeEntries(message).forEach(emit);
      case "skill":
        return emit({ kind: "context", text: asText(message.text), skill: asText(message.name) });
      case "shell":
        return this.#typedCommand(asText(message.command), {
          ...message,
          text: asRow(message.output).output,
        });
      case "marker":
        this.#state.marker = {
          id: asText(message.id),
          auto: message.auto === true,
          tail: asText(message.tail_start_id),
        };
        this.#state.replays = message.overflow === true;
        return;
      case "compaction":
        return this.#compaction(message, position);
      case "location-switched":
        return this.#move(message);
      case "idle":
        this.#state.working = false;
        if (message.outcome === "succeeded") return;
        return emit({ kind: "turn", change: message.outcome === "interrupted" ? "interrupted" : "failed" });
    }
  }

  #move({ directory, location, subpath }: Row): void {
    const cwd = asText(directory ?? asRow(location).directory);
    const depth = asText(subpath).split("/").filter(Boolean).length;
    Object.assign(this.#state, { cwd, root: absolute("../".repeat(depth) || ".", cwd) });
    this.#setup.emit({ kind: "place", cwd });
  }

  #user(message: Row): void {
    const state = this.#state;
    const prompt = hash(asText(message.text));
    const isReplay = state.replays && prompt === state.prompt;
    state.typedCommand = asRow(asList(message.additions)[0]).text === TYPED_COMMAND;
    if (state.typedCommand) return;
    if (message.text) Object.assign(state, { prompt, replays: false });
    if (message.text && asNumber(asRow(message.time).created) > (state.stepEnded ?? Infinity)) {
      state.working = false;
    }
    const via = state.working ? "mid_turn" : "prompt";
    for (const entry of typedEntries(message, { via, cwd: state.cwd })) {
      this.#setup.emit(isReplay && isSaid(entry) ? { ...entry, copy: true } : entry);
    }
  }

  #typedCommand(command: string, { text, exit, metadata }: Row): void {
    const { emit } = this.#setup;
    const [output, exitCode] = [asText(text), typeof exit === "number" ? exit : null];
    emit({ kind: "user", text: command, via: "shell" });
    // Then its output comes in a notice.
    if (asRow(metadata).background !== true) emit({ kind: "context", text: output });
    emit({ kind: "command", command, directory: this.#state.cwd, exitCode, output });
  }

  #assistant(message: Row): void {
    const { emit, whole } = this.#setup;
    const state = this.#state;
    const blocks = asList(message.content).map(asRow);
    const ofType = (kind: string): Row[] => blocks.filter(({ type }) => type === kind);
    const tools = ofType("tool").map(toolIn);
    if (message.directory && message.directory !== state.cwd) this.#move(message);
    if (state.typedCommand && tools[0]) {
      state.typedCommand = false;
      return this.#typedCommand(asText(tools[0].input.command), { text: tools[0].text });
    }

    const { error, finish } = message;
    const completed = asNumber(asRow(message.time).completed) || undefined;
    const goesOn = tools.length > 0 || finish === "unknown" || !finish && !completed;
    const final = !error && !goesOn && !["length", "error", "content-filter"].includes(asText(finish));
    state.stepEnded = message.directory ? completed : undefined;
    const [usage, text] = [gaugeOf(message), contentText(ofType("text"))];
    if (typeof usage === "object") emit({ kind: "usage", ...usage });
    if (whole) emit({ kind: "reasoning", tokens: tokensOf(contentText(ofType("reasoning"))) });
    if (text.trim()) emit({ kind: "assistant", text, final });
    for (const tool of tools) emit(callEntry(tool, whole ? jsonText(tool.input) : ""));
    this.#snapshot(message, tools);
    for (const tool of tools) resultEntries(tool, state.cwd).forEach(emit);
    // What the parent of a fork had started does not run in the fork.
    if (asNumber(asRow(message.time).created) < (state.created ?? 0)) {
      emit({ kind: "work_ended", only: "runs" });
    }

    // A refusal with no reason ends the turn.
    const stopped = asRow(error).type === "aborted" || tools.some((tool) => refusalIn(tool) === "");
    state.working = !stopped && !error && goesOn;
    if (!state.working) emit({ kind: "turn", change: stopped ? "interrupted" : final ? "ended" : "failed" });
  }

  /**
   * The files that the host saw change while a step's commands ran. Git's own changes are no edits, and a
   * subagent's are read from its transcript.
   */
  #snapshot({ snapshot }: Row, tools: readonly Tool[]): void {
    const commands = tools.filter((tool) => isShell(tool) && tool.status === "completed");
    if (
      tools.some(isAgent) || commands.some(({ input }) => /\b(?:git|gh|jj)\s/.test(asText(input.command)))
    ) return;
    for (const path of commands.length > 0 ? asList(asRow(snapshot).files) : []) {
      this.#setup.emit({ kind: "file", path: absolute(asText(path), this.#state.root), action: "edited" });
    }
  }

  #compaction(message: Row, position: number): void {
    const { emit, ledger } = this.#setup;
    const { marker, working, created } = this.#state;
    if (message.status !== "completed") return;
    // A summary that answers no marker, as after an interrupted compaction, replaces nothing.
    if (message.marker !== undefined && message.marker !== marker?.id) {
      return emit({ kind: "context", text: asText(message.summary) });
    }
    const { keepID, recent = message.recent } = asRow(message.metadata);
    const first = message.marker ? marker?.tail || marker?.id : asText(keepID);
    // The model's provider has compacted: the history is some of the user's messages and an encrypted summary.
    const window = asRow(message.native ?? message.providerContext).messages;
    emit({
      kind: "compaction",
      path: window ? "remote_v2" : undefined,
      // A fork's copy has another id, and the same time.
      id: `${asNumber(asRow(message.time).created)}`,
      trigger: (message.marker ? marker?.auto : message.reason === "auto") ? "auto" : "manual",
      midTurn: working,
      // A reading that began after the session's own row began at a tail.
      keepsFrom: first ? ledger.get(hash(first)) ?? (created === undefined ? 0 : position) : position,
    });
    for (const { role, content } of asList(window).map(asRow)) {
      if (role === "user") emit({ kind: "user", text: contentText(content), via: "prompt", copy: true });
    }
    emit({ kind: window ? "opaque" : "summary", text: asText(message.summary) });
    if (recent) emit({ kind: "context", text: asText(recent), copy: true });
  }
}
