import type { Emit } from "../../model/entry.ts";
import type { TouchedFile } from "../../model/handoff.ts";
import { asList, asRow, asText, parseRow, type Row } from "../../model/json.ts";
import type { Run } from "../../record/checks.ts";
import { shellSteps } from "../../record/shell.ts";
import { absolute } from "../../text/paths.ts";

/** Where events go, and the directory that relative paths start from. */
export interface Site {
  emit: Emit;
  cwd: string;
}

const PATCHED = "Success. Updated the following files:\n";
const BRANCH_SHOWN =
  /^(?:Switched to (?:a new |and reset )?branch '(.+)'|On branch (\S+)|## (\S+?)\.\.\.\S+(?: \[.*\])?)$/gm;
const READER =
  /^(?:cat|nl -ba|(?:head|tail)(?: -n)?(?: -?\d+)?|sed -n ['"]?[\d,;p$]+['"]?) ['"]?((?:[\w@.+-]{0,100}\/){0,30}[\w@.+-]{0,100}\.\w{1,10})['"]?$/;

function actionOf(change: unknown): TouchedFile["action"] {
  return change === "A" || change === "add"
    ? "created"
    : change === "D" || change === "delete"
    ? "deleted"
    : "edited";
}

/** The command line in a call's `cmd`, or in a `command` such as `["bash", "-lc", "ls"]`. */
export function commandLine(command: unknown): string {
  const words = asList(command).map(asText);
  return asText(command) || (/^-l?c$/.test(words[1] ?? "") ? words[2] ?? "" : words.join(" "));
}

/** A command's output and exit code, out of the wrapper that its Codex version put around them. */
export function unwrap(text: string): Omit<Run, "command"> & { session?: string } {
  const old = text.startsWith('{"output"') ? parseRow(text) : undefined;
  const oldCode = asRow(old?.metadata).exit_code;
  if (old) return { output: asText(old.output), exitCode: typeof oldCode === "number" ? oldCode : null };
  const split = text.slice(0, 400).indexOf("Output:\n");
  const header = text.slice(0, Math.max(0, split));
  const code = /^(?:Process exited with code|Exit code:) (-?\d+)/m.exec(header)?.[1];
  return {
    output: split === -1 ? text : text.slice(split + "Output:\n".length),
    exitCode: code ? Number(code) : null,
    session: /^Process running with session ID (\d+)/m.exec(header)?.[1],
  };
}

/** Emits the files that the output of a successful patch lists. */
export function patchOutputFacts(output: string, { emit, cwd }: Site): void {
  if (!output.startsWith(PATCHED)) return;
  for (const [, letter = "", path = ""] of output.matchAll(/^([AMD]) (.+)$/gm)) {
    emit({ kind: "file", path: absolute(path, cwd), action: actionOf(letter) });
  }
}

/** Emits the files of a patch event. */
export function patchFacts(changes: Row, { emit, cwd }: Site): void {
  for (const [path, value] of Object.entries(changes)) {
    const change = asRow(value);
    const moved = asText(change.move_path);
    emit({
      kind: "file",
      path: absolute(path, cwd),
      action: moved ? "deleted" : actionOf(change.type),
    });
    if (moved) emit({ kind: "file", path: absolute(moved, cwd), action: "created" });
  }
}

/** Emits a command that has ended. Codex has no tool for reading, so a plain `cat` or `sed -n` counts as one. */
export function commandFacts(run: Run, { emit, cwd, folder = "" }: Site & { folder?: string }): void {
  const site = { emit, cwd: absolute(folder, cwd) };
  emit({ kind: "command", ...run });
  // A rollout names its branch only at the start.
  if (
    /\bgit (?:checkout|switch|status)\b/.test(run.command) && !/\bcd |git -C/.test(run.command) &&
    site.cwd === cwd
  ) {
    const branch = [...run.output.slice(0, 20_000).matchAll(BRANCH_SHOWN)].at(-1)?.slice(1).find(Boolean);
    if (branch) emit({ kind: "place", branch });
  }
  if (run.exitCode !== 0 || run.command.length > 2000) return;
  if (!/\b(?:cat|nl|sed|head|tail) /.test(run.command) || /\bcd |\|\||;\s/.test(run.command)) return;
  if (run.output.slice(0, 300).includes("No such file")) return;
  for (const { text } of shellSteps(run.command)) {
    const path = READER.exec(text)?.[1];
    if (path) site.emit({ kind: "file", path: absolute(path, site.cwd), action: "read" });
  }
}
