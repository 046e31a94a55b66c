import { basename, dirname } from "node:path";
import type { Check, Handoff, Request, TouchedFile } from "../model/handoff.ts";
import { isOpen } from "../record/turn.ts";
import { withoutDirectives } from "../record/pins.ts";
import { isAboutCompaction, withoutDraft } from "../record/replies.ts";
import { oneLine } from "../text/plain.ts";

/** A path as it is typed in the session's directory. */
export function shortPath(path: string, cwd: string | null): string {
  return oneLine(cwd && path.startsWith(`${cwd}/`) ? path.slice(cwd.length + 1) : path);
}

/** Whether a file is a temporary one outside the project. */
export function isScratch(path: string, cwd: string | null): boolean {
  return /^(?:\/private)?\/(?:tmp|var\/folders)\//.test(path) && !path.startsWith(`${cwd}/`);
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
    const folder = dirname(short);
    let names = open.get(folder);
    if (!names || names.length === NAMES_PER_LINE) {
      open.set(folder, names = []);
      lines.push({ folder, names });
    }
    names.push(
      basename(short) + (action === "created" ? " (new)" : action === "deleted" ? " (deleted)" : ""),
    );
  }
  return lines.map(({ folder, names }) =>
    (folder === "." ? "" : `${folder.replace(/\/$/, "")}/${names.length > 1 ? ": " : ""}`) + names.join(", ")
  );
}

/** The index of the first request that is still being worked on; the number of requests if none is. */
export function firstCurrent({ turn, request_count }: Handoff): number {
  return isOpen(turn) ? turn.first : request_count;
}

/** A request's own words: no pin, which stands by itself, and no pasted draft, which is our text. */
export function wordsOf({ text, via }: Request): string {
  const words = withoutDraft(withoutDirectives({ text, via }));
  return isAboutCompaction({ text: words }) ? "" : words;
}

/** The step of the latest change to a file. */
export function lastChange(handoff: Handoff): number {
  return handoff.files.reduce(
    (latest, { action, step }) => action === "read" ? latest : Math.max(latest, step),
    0,
  );
}

/** A check's result in words. */
export function resultOf({ status, step }: Check, changedAt: number): string {
  if (status === "stale") return "passed, but files have changed since";
  if (status === "unknown") return "result unknown";
  return status === "failed" && changedAt > step ? "failed, not rerun since files changed" : status;
}

/** Whether the latest approved plan still has work in it. */
export function planIsLive({ plan, todos }: Handoff): boolean {
  return plan?.state === "in_progress" || plan?.state === "turn_ended" && todos.length > 0;
}
