import type { Command, Compacted, Entry, Said } from "../model/entry.ts";
import type { Handoff, TouchedFile } from "../model/handoff.ts";
import { isBrief, isGateSummary, SKILL_NAME } from "../model/markup.ts";
import { type Deeds, deedsOf } from "../shell/deeds.ts";
import { clipEnd } from "../text/clip.ts";
import { idOf } from "../text/id_of.ts";
import { comparable, folderOf, isScratch } from "../text/paths.ts";
import { scrubWithin } from "../text/redact.ts";
import { noteChange, noteChecks } from "./checks.ts";
import { clearContext, latestCompaction } from "./context.ts";
import { Conversation } from "./conversation.ts";
import { effectOfCall, effectsOf } from "./effects.ts";
import { Files } from "./files.ts";
import { emptyMemo, type Memo, remember, take } from "./memo.ts";
import { Places } from "./places.ts";
import { Stash } from "./stash.ts";
import { StoryWriter } from "./story_writer.ts";
import { changeTodos } from "./todos.ts";
import { addSample } from "./trend.ts";
import { changeWork } from "./work.ts";

const MOST_AIDS = 12;
const MOST_COMMANDS = 30;
const MOST_AGENT_EFFECTS = 40;

/** Puts a text last in a short list. */
function mention(list: string[], raw: string, most = MOST_AIDS): void {
  const text = scrubWithin(raw, 500);
  take(list, (other) => other === text);
  if (text) remember(list, text, most);
}

/** Folds entries into a handoff. Every text is redacted on its way in. */
export class Recorder {
  readonly memo: Memo;
  #agentFiles?: Set<string>;
  readonly #story: StoryWriter;
  readonly #conversation: Conversation;
  readonly #places: Places;
  readonly #stash: Stash;
  readonly #files: Files;

  constructor(readonly handoff: Handoff, memo: Partial<Memo> = {}) {
    this.memo = { ...emptyMemo(), ...memo };
    this.#story = new StoryWriter(handoff, this.memo);
    this.#conversation = new Conversation(handoff, this.#story);
    this.#files = new Files(handoff);
    this.#stash = new Stash(handoff, this.#story);
    this.#places = new Places(handoff, this.memo);
  }

  /** Applies the next entry, from the row at a position. */
  apply(entry: Entry, at: number): void {
    if ("copy" in entry) return;
    const { handoff, memo } = this;
    const conversation = this.#conversation;
    this.#story.at = at;
    switch (entry.kind) {
      case "user":
        return conversation.request(entry);
      case "assistant":
        return conversation.reply(entry);
      case "tool_call":
        this.#count(entry.tool);
        return conversation.call();
      case "tool_result":
      case "context":
      case "summary":
        return this.#hear(entry);
      case "turn":
        return conversation.turn(entry);
      case "question":
      case "question_closed":
        return conversation.question(entry);
      case "denied":
      case "allowed":
        return conversation.decide(entry);
      case "plan":
        return conversation.plan(entry);
      case "goal":
        handoff.goal = scrubWithin(entry.text, 4000).trim() || null;
        break;
      case "place":
        if (entry.model && entry.model !== handoff.model) handoff.model = scrubWithin(entry.model, 200);
        return this.#places.move(entry);
      case "file":
        return this.#touch(entry);
      case "agent_file":
        return this.applyDelegated(entry, ++handoff.steps);
      case "command":
        return entry.delegated ? this.applyDelegated(entry, ++handoff.steps) : this.#ran(entry);
      case "service_call": {
        const effect = effectOfCall(entry);
        return effect ? this.#story.done(effect) : undefined;
      }
      case "skill": {
        // A plugin's skill is called as `plugin:name`, and loaded from the folder `name`.
        const name = handoff.skills.find((known) => known.endsWith(`:${entry.name}`)) ?? entry.name;
        return name.endsWith(SKILL_NAME) ? undefined : mention(handoff.skills, name);
      }
      case "image":
        return mention(handoff.images, entry.path);
      case "todos":
      case "todo":
        return changeTodos(handoff, memo, entry.kind === "todo" ? entry.todo : entry.todos);
      case "work_ended":
        this.#finish(entry);
        return changeWork(handoff, memo, { ...entry, at });
      case "agent":
      case "agent_resumed":
      case "agent_transcript":
      case "background":
      case "work_fired":
        return changeWork(handoff, memo, { ...entry, at });
      case "usage":
        if (entry.tokens !== handoff.tokens) addSample(handoff.trend, entry.tokens);
        handoff.tokens = entry.tokens;
        if (entry.model && entry.model !== handoff.model) handoff.model = scrubWithin(entry.model, 200);
        handoff.window = entry.window ?? handoff.window;
        break;
      case "compaction":
        return this.#compacted(entry, at);
      case "cleared":
        conversation.settle();
        return clearContext(handoff, this.#story);
    }
  }

  /** Applies an entry of a subagent's, as of some step. Only what it changed and did counts. */
  applyDelegated(entry: Entry, step: number): void {
    const { handoff } = this;
    const deeds = entry.kind === "command" ? this.#deedsOf(entry) : undefined;
    const effects = entry.kind === "service_call"
      ? [effectOfCall(entry) ?? ""]
      : deeds
      ? effectsOf(entry as Command, deeds)
      : [];
    for (const effect of effects) mention(handoff.agent_effects, effect, MOST_AGENT_EFFECTS);
    const files = entry.kind === "file"
      ? [entry]
      : entry.kind === "agent_file"
      ? [{ ...entry, action: "edited" }]
      : deeds?.files ?? [];
    const changed = files.filter(({ action }) => action !== "read").map(({ path }) =>
      scrubWithin(this.#files.spelled(path), 4096)
    );
    if (changed.length > 0 || deeds?.mayChange) noteChange(handoff, step);
    for (const path of changed) {
      this.#agentFiles ??= new Set(handoff.agent_files.map(comparable));
      if (!this.#agentFiles.has(comparable(path))) handoff.agent_files.push(path);
      this.#agentFiles.add(comparable(path));
    }
  }

  /** Brings the handoff fully up to date. Call it before the handoff is read. */
  settle(): void {
    this.#conversation.settle();
  }

  #hear(entry: Extract<Said, { kind: "tool_result" | "context" | "summary" | "opaque" }>): void {
    const { handoff } = this;
    const latest = latestCompaction(handoff);
    if (entry.kind === "context" && entry.hook && latest && isBrief(entry.text)) latest.restored = true;
    if (entry.kind === "context" && entry.skill) {
      this.apply({ kind: "skill", name: entry.skill }, this.#story.at);
    }
    // Of a transcript that begins at a compaction, the summary is all that tells of what came before.
    if (
      entry.kind === "summary" && latest && handoff.request_count + this.memo.calls === 0 &&
      !isGateSummary(entry.text)
    ) {
      this.#story.add({ who: "summary", text: entry.text, id: idOf(entry) });
    }
    if (!("relay" in entry) || !entry.relay) return;
    if (entry.relay.role === "message") this.#conversation.message();
    this.#story.relay(entry.relay, idOf(entry));
  }

  #compacted({ id, trigger, tokensBefore, keeps = [], keepsFrom, midTurn }: Compacted, at: number): void {
    const { handoff } = this;
    if (midTurn && handoff.turn.state === "replied") handoff.turn.state = "working";
    handoff.compactions.push({
      trigger,
      tokens_before: tokensBefore ?? handoff.tokens,
      model: handoff.model,
      sample: handoff.trend.samples,
      restored: false,
      id: scrubWithin(id, 80),
      from: keeps.reduce((oldest, kept) => Math.min(oldest, kept), keepsFrom ?? at),
      at,
      step: handoff.steps,
    });
    handoff.tokens = null;
  }

  #deedsOf(run: Omit<Command, "kind">): Deeds {
    return deedsOf({ ...run, worktrees: this.#places.worktrees }, this.handoff.cwd);
  }

  #ran(run: Command): void {
    const { handoff, memo } = this;
    const deeds = this.#deedsOf(run);
    // A removed folder takes the session's new files with it. One that was there before may well be put back.
    for (const path of deeds.cleared ? this.#files.createdIn(deeds.cleared) : []) {
      this.#touch({ path, action: "deleted" });
    }
    if (deeds.remade) this.#files.deletions.doubt(deeds.remade, memo.committed);
    for (const file of deeds.files) this.#touch(file);
    if (deeds.mayChange) noteChange(handoff, ++handoff.steps);
    const line = deeds.checks.length === 1 ? run.command : undefined;
    noteChecks(handoff, line, deeds.checks.filter(({ pastStash }) => !pastStash));
    if (deeds.stash) this.#stash[deeds.stash.action](scrubWithin(deeds.stash.directory, 4096));
    noteChecks(handoff, line, deeds.checks.filter(({ pastStash }) => pastStash));
    if (deeds.effects.some(({ kind }) => kind === "commit")) {
      memo.committed = handoff.steps;
      this.#stash.work();
    }
    for (const place of deeds.places) this.#places.learn(place);
    for (const effect of effectsOf(run, deeds)) this.#story.done(effect);
    if (deeds.handMade) this.#worked(deeds.handMade);
    // An agent that has seen a check fail does not wait for its end, so none would ever be recorded.
    if (run.runsAs === undefined || deeds.checks.some(({ status }) => status === "failed")) return;
    remember(
      memo.runs,
      { id: run.runsAs, directory: scrubWithin(run.directory, 4096), dialect: run.dialect },
      20,
    );
    changeWork(handoff, memo, {
      kind: "background",
      id: run.runsAs,
      command: run.command,
      at: this.#story.at,
    });
  }

  /** A background command's exit code settles its check, as of when it started. */
  #finish({ id, exitCode }: { id?: string; exitCode?: number }): void {
    const { handoff } = this;
    const run = take(this.memo.runs, (run) => run.id === id);
    const command = handoff.background.find((work) => work.id === id)?.command;
    if (!run || !command || exitCode === undefined) return;
    const { checks, effects } = this.#deedsOf({ ...run, command, exitCode, output: "" });
    const outdated = handoff.checks.some(({ core, step }) =>
      core === checks[0]?.core && step < handoff.changed_step
    );
    noteChecks(
      handoff,
      checks.length === 1 ? command : undefined,
      checks.map((check) => outdated ? { ...check, outdated } : check),
    );
    for (const { text } of effects) this.#story.done(text);
  }

  #worked(made: { shape: string; command: string }): void {
    const { commands } = this.handoff;
    const shape = scrubWithin(made.shape, 300);
    const runs = (take(commands, (other) => other.shape === shape)?.runs ?? 0) + 1;
    if (commands.length >= MOST_COMMANDS) {
      commands.splice(Math.max(0, commands.findIndex(({ runs }) => runs === 1)), 1);
    }
    commands.push({ command: clipEnd(scrubWithin(made.command, 2000), 400), shape, runs });
  }

  #count(tool: string): void {
    const { tools } = this.handoff;
    const used = tools.find(({ name }) => name === tool);
    this.memo.calls++;
    if (used) used.calls++;
    else if (tools.length < 500) tools.push({ name: scrubWithin(tool, 200), calls: 1 });
  }

  #touch({ path: named, action }: Omit<TouchedFile, "step">): void {
    const { handoff } = this;
    const step = ++handoff.steps;
    const path = this.#files.touch({ path: named, action, step });
    if (action === "read") return;
    if (!isScratch(path, handoff.work_directory ?? handoff.cwd)) noteChange(handoff, step);
    this.#places.workIn(folderOf(path));
    this.#conversation.change();
    this.#stash.work();
  }
}
