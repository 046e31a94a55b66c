import { readText } from "../sys/files.ts";
import { findProgram } from "../sys/programs.ts";
import { hooksFile } from "./hooks_file.ts";
import type { Note } from "./note.ts";
import { type OwnFiles, staleFiles } from "./own_files.ts";
import type { Hooks, Registration } from "./registrations.ts";

/** What a host with a file of hooks should have. */
export interface Expected {
  /** The host's name, as `--host` takes it. */
  name: string;
  path: string;
  hooksFor(binary: string): Hooks;
  filesFor(binary: string): OwnFiles;
  /** Whether the host has our plugin as well. */
  hasPlugin: boolean;
}

/** Checks that our hooks in a host's file are alive, whole and registered once, and their files current. */
export function checkHooks(ours: readonly Registration[], expected: Expected): Note[] {
  const binaries = [...new Set(ours.map(({ binary }) => binary))];
  const [binary] = binaries;
  if (!binary) return expected.hasPlugin ? [{ level: "ok", message: "installed as a plugin" }] : [];

  const notes: Note[] = [];
  const fault = (level: Note["level"], message: string, command = "install"): void =>
    void notes.push({ level, message, fix: `prep-compact ${command} --host ${expected.name}` });
  for (const dead of binaries.filter((path) => !findProgram(path))) {
    fault("error", `hooks point at ${dead}, which cannot run`);
  }
  const { path } = expected;
  const [hooks, text] = [expected.hooksFor(binary), readText(path) ?? ""];
  const missing = Object.keys(hooks).filter((event) => !ours.some((hook) => hook.event === event));
  const kinds = new Set(ours.map(({ event, words }) => `${event} ${words}`));
  if (missing.length > 0) fault("error", `hooks are missing for ${missing.join(", ")}`);
  else if (kinds.size < ours.length) fault("error", "hooks are registered more than once");
  else if (hooksFile(path, hooks).add(text) !== text) fault("warning", "hooks differ from this release's");
  else notes.push({ level: "ok", message: `hooks are registered once, in ${path}` });

  const stale = staleFiles(expected.filesFor(binary));
  if (stale.length > 0) fault("warning", `missing, edited or outdated: ${stale.join(", ")}`);
  if (expected.hasPlugin) {
    fault("warning", "installed twice, as a plugin too; only one of the two answers", "uninstall");
  }
  return notes;
}
