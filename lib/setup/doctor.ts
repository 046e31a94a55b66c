import { accessSync, constants } from "node:fs";
import { dirname } from "node:path";
import type { Host } from "../hosts/host.ts";
import { ALL_HOSTS } from "../hosts/hosts.ts";
import { messageOf } from "../model/failure.ts";
import type { Provider } from "../model/settings.ts";
import { configFolder, configPath, stateFolder } from "../store/paths.ts";
import { loadSettings } from "../store/settings.ts";
import { faultsPath, readFaults } from "../store/trace.ts";
import { statOf } from "../sys/files.ts";
import { findProgram } from "../sys/programs.ts";
import { ageOf } from "../text/measure.ts";
import { checkFormat } from "./check_format.ts";
import { checkHost, NOT_INSTALLED } from "./check_host.ts";
import type { Finding } from "./finding.ts";

const RECENT_MS = 7 * 86_400_000;
const MOST_FAULTS = 5;

/** The hosts that have a folder on this machine, or a command on PATH. */
export function hostsFound(): Host[] {
  return ALL_HOSTS.filter((host) => statOf(host.home())?.isDirectory() || findProgram(host.name));
}

function checkStore(): Finding[] {
  const subject = "store";
  let folder = stateFolder();
  while (!statOf(folder)) folder = dirname(folder);
  try {
    if (!statOf(folder)?.isDirectory()) throw new Error(`${folder} is not a folder`);
    accessSync(folder, constants.W_OK);
  } catch (error) {
    return [{
      level: "error",
      subject,
      message: `cannot write: ${messageOf(error)}`,
      fix: `make ${stateFolder()} a writable folder`,
    }];
  }
  const faults = readFaults().filter(({ time }) => Date.now() - Date.parse(time) < RECENT_MS).slice(
    -MOST_FAULTS,
  );
  if (faults.length === 0) {
    return [{ level: "ok", subject, message: `${stateFolder()}; no recent hook errors` }];
  }
  return faults.map(({ time, during, message }) => ({
    level: "warning",
    subject,
    message: `error ${ageOf(Date.parse(time))} ago in ${during}: ${message}`,
    fix: `if its cause is gone, delete ${faultsPath()}`,
  }));
}

function checkProvider({ command, name, on_failure }: Provider): Finding {
  const subject = "provider";
  const program = command?.[0];
  if (program === undefined || findProgram(program, configFolder())) {
    return { level: "ok", subject, message: `${program ?? name}, with ${on_failure}` };
  }
  return {
    level: "error",
    subject,
    message: `${program} cannot be run`,
    fix: `give its absolute path in ${configPath()}`,
  };
}

/** Checks the whole set-up. It writes nothing and runs nothing. */
export async function diagnose(): Promise<Finding[]> {
  const { settings, problem } = await loadSettings({ remember: false });
  const hosts = hostsFound();
  const findings: Finding[] = [
    problem
      ? {
        level: "error",
        subject: "settings",
        message: problem,
        fix: "hooks use the last good settings until this is fixed",
      }
      : { level: "ok", subject: "settings", message: statOf(configPath()) ? configPath() : "defaults" },
    ...checkStore(),
    ...settings.provider ? [checkProvider(settings.provider)] : [],
  ];
  if (hosts.length === 0) {
    const fix = "install one, then run: prep-compact install";
    findings.push({
      level: "error",
      subject: "hosts",
      message: "neither Claude Code nor Codex was found",
      fix,
    });
  }
  for (const host of hosts) findings.push(...await checkHost(host, settings), ...await checkFormat(host));
  // Leaving one of two hosts out may be the user's choice.
  const bare = findings.filter(({ message }) => message === NOT_INSTALLED);
  if (bare.length < hosts.length) { for (const finding of bare) finding.level = "warning"; }
  return findings;
}
