import { dirname, join } from "node:path";
import { asRow, parseRow, type Row } from "../../../model/json.ts";
import { listFolder, readText, statOf } from "../../../sys/files.ts";
import { inHome } from "../../../sys/folders.ts";
import type { Note } from "../../../wiring/note.ts";
import { settingsPath } from "./settings_file.ts";

const MANAGED_FOLDERS: Partial<Record<string, string>> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
};

function settingsAt(path: string): Row {
  return asRow(parseRow(readText(path) ?? ""));
}

/** The administrator's files, weakest first. */
function managedFiles(): string[] {
  const folder = MANAGED_FOLDERS[process.platform] ?? "/etc/claude-code";
  const dropIns = join(folder, "managed-settings.d");
  const names = listFolder(dropIns).map(({ name }) => name).filter((name) => /^[^.].*\.json$/.test(name));
  return [join(folder, "managed-settings.json"), ...names.sort().map((name) => join(dropIns, name))];
}

/** The settings of a folder and of those above it in its repository, weakest first. */
function projectFiles(folder: string): string[] {
  if (folder === inHome() || folder === dirname(folder)) return [];
  const files = ["settings.json", "settings.local.json"].map((name) => join(folder, ".claude", name));
  if (statOf(join(folder, ".git"))) return files;
  return [...projectFiles(dirname(folder)), ...files];
}

/** The file that turns a key on, unless a stronger one turns it off again. */
function turnedOnIn(files: readonly string[], key: string): string | undefined {
  const path = files.findLast((file) => key in settingsAt(file));
  return path && settingsAt(path)[key] === true ? path : undefined;
}

function enablesPlugin(path: string): boolean {
  return Object.entries(asRow(settingsAt(path).enabledPlugins))
    .some(([name, state]) => name.startsWith("prep-compact@") && state === true);
}

/** Whether the user or an administrator has enabled our plugin. */
export function hasPlugin(): boolean {
  return [settingsPath(), ...managedFiles()].some(enablesPlugin);
}

/** Finds the settings that keep Claude Code from running our hooks, everywhere or in this project. */
export function checkSwitches(project = process.cwd()): Note[] {
  const managed = managedFiles();
  const notes: Note[] = [];
  const check = (key: string, files: readonly string[]): void => {
    const path = turnedOnIn(files, key);
    if (!path) return;
    const fix = managed.includes(path) ? "ask your administrator to allow them" : "remove it from that file";
    notes.push({ level: "error", message: `${key} is on in ${path}, so our hooks do not run`, fix });
  };
  for (const files of [[settingsPath()], projectFiles(project), managed]) {
    check("disableAllHooks", files);
  }
  // The hooks of a plugin that the administrator enables count as managed.
  if (!managed.some(enablesPlugin)) check("allowManagedHooksOnly", managed);
  return notes;
}
