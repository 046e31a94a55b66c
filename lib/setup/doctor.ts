import type { Host } from "../hosts/host.ts";
import { messageOf } from "../model/failure.ts";
import { configPath } from "../store/paths.ts";
import { loadSettings } from "../store/settings.ts";
import { lastRuns } from "../store/trace.ts";
import { statOf } from "../sys/files.ts";
import { ageOf } from "../text/measure.ts";
import type { Note } from "../wiring/note.ts";
import { checkFormat } from "./check_format.ts";
import { checkHost } from "./check_host.ts";
import { checkProvider } from "./check_provider.ts";
import { checkStore } from "./check_store.ts";
import type { Finding } from "./finding.ts";
import { hostsFound, NO_HOST } from "./hosts_found.ts";

function checkSettings(problem?: string): Note {
  if (problem) {
    return { level: "error", message: problem, fix: "hooks use the last good settings until this is fixed" };
  }
  return { level: "ok", message: statOf(configPath()) ? configPath() : "defaults" };
}

function checkRuns({ name }: Host): Note {
  const runs = [...lastRuns(name)].map(([event, time]) => `${event} ${ageOf(time)} ago`);
  return { level: "ok", message: runs.length > 0 ? `last ran: ${runs.join(", ")}` : "no hook has run yet" };
}

/** Checks the whole set-up. It writes nothing, and runs nothing but each host's `--version`. */
export async function diagnose(): Promise<Finding[]> {
  const findings: Finding[] = [];
  /** A check that cannot read what it needs says so, and the others go on. */
  async function look(subject: string, check: () => Note | Note[] | Promise<Note[]>): Promise<void> {
    try {
      findings.push(...[await check()].flat().map((note) => ({ subject, ...note })));
    } catch (error) {
      findings.push({
        subject,
        level: "error",
        message: `cannot read: ${messageOf(error)}`,
        fix: "make it readable",
      });
    }
  }

  const { settings, problem } = await loadSettings({ remember: false });
  const { provider } = settings;
  await look("settings", () => checkSettings(problem));
  await look("store", checkStore);
  if (provider) await look("provider", () => checkProvider(provider));
  const hosts = await Promise.all(
    hostsFound().map(async (host) => ({ host, ...await checkHost(host, settings) })),
  );
  if (hosts.length === 0) {
    findings.push({
      subject: "hosts",
      level: "error",
      message: NO_HOST,
      fix: "install one, then run: prep-compact install",
    });
  }
  // Leaving one of several hosts out may be the user's choice.
  const level = hosts.some(({ installed }) => installed) ? "warning" : "error";
  for (const { host, installed, abilities, wiring } of hosts) {
    const absent: Note = {
      level,
      message: "no hooks are installed",
      fix: `prep-compact install --host ${host.name}`,
    };
    await look(host.title, () => installed ? [...abilities, ...wiring] : absent);
    if (installed) await look(host.title, () => checkRuns(host));
    await look(host.title, () => checkFormat(host));
  }
  return findings;
}
