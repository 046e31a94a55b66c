import type { Command, Emit } from "../../model/entry.ts";
import type { TouchedFile } from "../../model/handoff.ts";
import { asList, asRow, asText, parseRow, type Row } from "../../model/json.ts";
import { absolute, isRooted } from "../../text/paths.ts";

/** Where events go, and the directory that relative paths start from. */
export interface Site {
  emit: Emit;
  cwd: string;
}

type Ran = Pick<Command, "exitCode" | "output">;

const SHELL = /(?:sh|powershell)(?:\.exe)?$/i;
const PATCHED = "Success. Updated the following files:\n";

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
  return asText(command) ||
    (/^-(?:l?c|command)$/i.test(words.at(-2) ?? "") && words.length <= 5 && SHELL.test(words[0] ?? "")
      ? words.at(-1) ?? ""
      : words.join(" "));
}

/** A command's output and exit code, out of the wrapper that its Codex version put around them. */
export function unwrap(text: string): Ran & { session?: string } {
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

/** Emits a command, which ran in `folder` if it names one. On Windows the shell is PowerShell. */
export function commandFact(
  run: Ran & Pick<Command, "command" | "runsAs">,
  { emit, cwd, folder }: Site & { folder?: string },
): void {
  const directory = folder ? absolute(localPath(folder), cwd) : cwd;
  emit({
    kind: "command",
    ...run,
    directory,
    ...isRooted(directory) && !directory.startsWith("/") && { dialect: "powershell" },
  });
}

/** A directory that may be given as `file:///C:/my%20shop`. */
function localPath(folder: string): string {
  return folder.startsWith("file://")
    ? folder.slice("file://".length).replace(
      /(?:%[0-9a-f]{2})+/gi,
      (bytes) => Buffer.from(bytes.replaceAll("%", ""), "hex").toString(),
    ).replace(/^\/(?=[A-Za-z]:)/, "")
    : folder;
}
