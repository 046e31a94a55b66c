import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../model/failure.ts";
import { parseRow, parseRows, type Row } from "../model/json.ts";
import { inFolder, listFolder, readText, remove, statOf, writeAtomic } from "../sys/files.ts";
import { scrubWithin } from "../text/redact.ts";
import { stateFolder } from "./paths.ts";

/** A fault that a hook kept from its host. */
export interface Fault {
  time: string;
  during: string;
  session: string;
  message: string;
}

const LARGEST_LOG = 64 * 1024;

/** The log of faults. */
export function faultsPath(): string {
  return join(stateFolder(), "errors.log");
}

/** Leaves a trace of a fault for `doctor`. It never throws: there is nowhere left to report that. */
export function logFault(
  error: unknown,
  { during, session = "" }: { during: string; session?: string },
): void {
  try {
    const message = scrubWithin(messageOf(error), 500);
    const fault: Fault = {
      time: new Date().toISOString(),
      during: scrubWithin(during, 80),
      session,
      message,
    };
    const path = faultsPath();
    if ((statOf(path)?.size ?? 0) > LARGEST_LOG) dropFaults((_, index, all) => index < all.length - 20);
    inFolder(path, () => appendFileSync(path, `${JSON.stringify(fault)}\n`, { mode: 0o600 }));
  } catch {
    // `doctor` checks that the folder can be written.
  }
}

function isFault(row: Row | undefined): row is Row & Fault {
  return ["time", "during", "session", "message"].every((key) => typeof row?.[key] === "string");
}

/** The logged faults, oldest first. */
export function readFaults(): Fault[] {
  return parseRows(readText(faultsPath()) ?? "").filter(isFault);
}

/** Takes some faults out of the log. In a shared folder the file may have lines that are not ours, which stay. */
export function dropFaults(drops: (fault: Fault, index: number, all: unknown[]) => boolean): void {
  const lines = readText(faultsPath())?.split(/(?<=\n)/) ?? [];
  const kept = lines.filter((line, index) => {
    const row = parseRow(line);
    return !isFault(row) || !drops(row, index, lines);
  });
  if (kept.length === lines.length) return;
  if (kept.length > 0) writeAtomic(faultsPath(), kept.join(""));
  else remove(faultsPath());
}

/** The folder that shows when each hook last ran. */
export function runsFolder(): string {
  return join(stateFolder(), "ran");
}

/** Notes that a hook ran, in the modification time of an empty file. */
export function markRun(host: string, event: string): void {
  const path = join(runsFolder(), `${host}-${event}`);
  inFolder(path, () => writeFileSync(path, "", { mode: 0o600 }));
}

/** When each of a host's hooks last ran, in milliseconds, by event. */
export function lastRuns(host: string): Map<string, number> {
  const folder = runsFolder();
  const own = listFolder(folder).filter(({ name }) => name.startsWith(`${host}-`));
  return new Map(
    own.map(({ name }) => [name.slice(host.length + 1), statOf(join(folder, name))?.mtimeMs ?? 0]),
  );
}
