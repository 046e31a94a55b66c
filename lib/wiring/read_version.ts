import { dirname } from "node:path";
import { findProgram } from "../sys/programs.ts";
import { runBounded } from "../sys/run_bounded.ts";
import type { Note } from "./note.ts";

/** A host's version, or why it is unknown. */
export type Version = { number: string } | { number?: undefined; unknown: Note };

const PATIENCE_MS = 5000;

/** Asks a program on PATH for its `--version`. `env` is for keeping it out of the user's folders. */
export async function readVersion(command: string, env?: Record<string, string>): Promise<Version> {
  const program = findProgram(command);
  // A host that comes with an editor or a desktop app is not on PATH, and nothing is wrong with that.
  if (!program) return { unknown: { level: "ok", message: `version unknown: ${command} is not on PATH` } };
  const bounds = { input: "", cwd: dirname(program), env, timeoutMs: PATIENCE_MS, maxOutputBytes: 10_000 };
  const { end, text } = await runBounded([program, "--version"], bounds);
  const number = end === "done" ? /\d+\.\d+\.\d+/.exec(text)?.[0] : undefined;
  if (number) return { number };
  const message = `version unknown: ${end === "done" ? "it printed none" : text.trim()}`;
  return { unknown: { level: "warning", message, fix: `see that this works: ${command} --version` } };
}

/** Whether a version is known to be older than another. */
export function isBefore({ number }: Version, other: string): boolean {
  return number !== undefined && number.localeCompare(other, "en", { numeric: true }) < 0;
}

/** The note for a version that is unknown, with the first one on which everything works. */
export function unknownVersion(unknown: Note, wholeSince: string): Note {
  return { ...unknown, message: `${unknown.message}; everything works from ${wholeSince} on` };
}
