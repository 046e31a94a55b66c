import { posix } from "node:path";
import type { Check, Handoff, Line, Todo, TouchedFile } from "../model/handoff.ts";
import { isOpen } from "../record/turn.ts";
import { isSamePath, isScratch, relativeTo } from "../text/paths.ts";
import { oneLine, shellWord } from "../text/plain.ts";

/** A path as it is typed in the session's directory. */
export function shortPath(path: string, cwd: string | null): string {
  return oneLine(relativeTo(path, cwd));
}

function newestFirst(files: TouchedFile[]): TouchedFile[] {
  return files.sort((a, b) => b.step - a.step);
}

/** The files that the agent changed, newest first and scratch files last. */
export function changedFiles({ files, cwd }: Handoff): TouchedFile[] {
  const changed = newestFirst(files.filter(({ action }) => action !== "read"));
  return [
    ...changed.filter(({ path }) => !isScratch(path, cwd)),
    ...changed.filter(({ path }) => isScratch(path, cwd)),
  ];
}

/** The files that the agent only read, newest first. */
export function readFiles({ files }: Handoff): TouchedFile[] {
  return newestFirst(files.filter(({ action }) => action === "read"));
}

const NAMES_PER_LINE = 12;

/** Lines of the form `folder/: a.ts, b.ts (new)`, in the order that the folders first appear. */
export function byFolder(files: readonly Omit<TouchedFile, "step">[], cwd: string | null): string[] {
  const lines: { folder: string; names: string[] }[] = [];
  const open = new Map<string, string[]>();
  for (const { path, action } of files) {
    const short = shortPath(path, cwd);
    const folder = posix.dirname(short);
    let names = open.get(folder);
    if (!names || names.length === NAMES_PER_LINE) {
      open.set(folder, names = []);
      lines.push({ folder, names });
    }
    names.push(
      posix.basename(short) + (action === "created" ? " (new)" : action === "deleted" ? " (deleted)" : ""),
    );
  }
  return lines.map(({ folder, names }) =>
    (folder === "." ? "" : `${folder.replace(/\/$/, "")}/${names.length > 1 ? ": " : ""}`) + names.join(", ")
  );
}

/** The lines of the turn that is still being worked on; none if it has ended. */
export function currentLines(handoff: Handoff): Line[] {
  return isOpen(handoff.turn) ? lastTurn(handoff) : [];
}

function lastTurn({ turn_at, story }: Handoff): Line[] {
  return story.slice(story.findLastIndex(({ at }) => at < turn_at) + 1);
}

/** The todos of the work in hand. Agents often finish without ticking off their last one. */
export function liveTodos({ todos, turn, goal, agents, background }: Handoff): Todo[] {
  const goesOn = isOpen(turn) || turn.state === "resumed" || goal !== null ||
    agents.length + background.length > 0;
  return goesOn || todos.some(({ status }) => status === "pending")
    ? todos.filter(({ earlier }) => !earlier)
    : [];
}

/** How many tools the agent has called. */
export function callCount({ tools }: Handoff): number {
  return tools.reduce((sum, { calls }) => sum + calls, 0);
}

/** A check's result in words. */
export function resultOf({ status, step }: Check, handoff: Handoff): string {
  if (status === "stale") return "passed, but files may have changed since";
  if (status === "unknown") return "result unknown";
  if (status === "failed" && handoff.changed_step > step) return "failed, not rerun since later changes";
  return isStashed(handoff) && step > handoff.stashed_step ? `${status}, with changes stashed` : status;
}

/** Whether the latest turn has stashed changes and left them there. */
export function isStashed({ stashed_step, turn }: Handoff): boolean {
  return stashed_step > turn.step;
}

/** A check as it is typed in the session's directory. */
export function commandOf({ core, command, directory }: Check, cwd: string | null): string {
  if (directory === null) return command;
  return directory && cwd && !isSamePath(directory, cwd)
    ? `cd ${shellWord(shortPath(directory, cwd))} && ${core}`
    : core;
}

/** What waits on the user. A refusal that came with their words has said how to go on. */
export function waitingIn(handoff: Handoff): Handoff["waiting"] {
  const explained = lastTurn(handoff).flatMap((line) =>
    line.who === "user" && line.via === "denial" ? [oneLine(line.context ?? "").slice(0, 190)] : []
  );
  return handoff.waiting.filter(({ kind, text }) =>
    kind !== "denied" || !explained.includes(text.slice(0, 190))
  );
}

/** Whether the work is on the latest approved plan. */
export function planIsLive({ plan }: Handoff): boolean {
  return plan?.state === "in_progress";
}

/** All that the session and its subagents have done outside the working tree, oldest first. */
export function effectsIn({ story, agent_effects }: Handoff): string[] {
  return [...agent_effects, ...story.filter(({ who }) => who === "done").map(({ text }) => text)];
}
