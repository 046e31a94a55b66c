import process from "node:process";
import type { Host } from "../../hosts/host.ts";
import { ALL_HOSTS } from "../../hosts/hosts.ts";
import { Failure } from "../../model/failure.ts";
import { applyChange, type Change, diffOf } from "../../setup/changes.ts";
import { REACH } from "../../setup/check_host.ts";
import { TRUST_STEP, untrustedEvents } from "../../setup/codex_trust.ts";
import { hostsFound } from "../../setup/doctor.ts";
import { installPlan, providerPlan, uninstallPlan } from "../../setup/plans.ts";
import { registrations } from "../../setup/registrations.ts";
import { wiringOf } from "../../setup/wiring.ts";
import { readText } from "../../sys/files.ts";
import { print } from "../../sys/stdio.ts";

interface InstallOptions {
  host?: string;
  provider?: string;
  dryRun?: boolean;
}

function chosenHosts({ host }: InstallOptions): Host[] {
  return host ? ALL_HOSTS.filter(({ name }) => name === host) : hostsFound();
}

/** Every plan is made before any is carried out, so one file that cannot be parsed leaves all alone. */
function carryOut(changes: readonly Change[], { dryRun }: InstallOptions): void {
  if (dryRun) {
    return print(
      changes.filter(({ backupOf }) => !backupOf).map(diffOf).join("\n") || "Nothing would change.",
    );
  }
  for (const change of changes) {
    applyChange(change);
    print(
      `${change.after === undefined ? "Removed" : change.backupOf ? "Backed up to" : "Wrote"} ${change.path}`,
    );
  }
}

async function needsTrust(host: Host): Promise<boolean> {
  const { hooksPath } = wiringOf(host, process.execPath);
  return (await untrustedEvents(hooksPath, registrations(readText(hooksPath) ?? ""))).length > 0;
}

/** Wires the hooks and the skill into the hosts. */
export async function install(options: InstallOptions): Promise<void> {
  const hosts = chosenHosts(options);
  if (hosts.length === 0) {
    throw new Failure(
      "neither Claude Code nor Codex was found (install one, or name it: prep-compact install --host claude)",
    );
  }
  const plans = hosts.map((host) => ({ host, changes: installPlan(host, process.execPath) }));
  carryOut([
    ...plans.flatMap(({ changes }) => changes),
    ...options.provider ? providerPlan(options.provider) : [],
  ], options);
  if (options.dryRun) return;
  for (const { host, changes } of plans) {
    print(
      `${host.title}: ${
        changes.length > 0 ? "installed; it takes effect in new sessions" : "already installed"
      }.`,
    );
    if (options.provider) print(`${host.title}: ${REACH[host.name]}.`);
    if (host.name === "codex" && await needsTrust(host)) {
      print(`Codex runs no hook until you trust it: ${TRUST_STEP}.`);
    }
  }
}

/** Takes the hooks and the skill out of the hosts. */
export function uninstall(options: InstallOptions): void {
  const changes = chosenHosts(options).flatMap((host) => uninstallPlan(host, process.execPath));
  carryOut(changes, options);
  if (options.dryRun) return;
  print(
    `${
      changes.length > 0 ? "Uninstalled" : "Nothing was installed"
    }. To delete the stored records, run: prep-compact forget --all`,
  );
}
