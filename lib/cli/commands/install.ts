import type { Host } from "../../hosts/host.ts";
import { ALL_HOSTS } from "../../hosts/hosts.ts";
import type { Setup } from "../../hosts/setup.ts";
import { Failure } from "../../model/failure.ts";
import { applyChange } from "../../setup/apply_change.ts";
import { checkHost } from "../../setup/check_host.ts";
import { diffOf } from "../../setup/diff_of.ts";
import { hostsFound, NO_HOST } from "../../setup/hosts_found.ts";
import { providerChanges } from "../../setup/provider_changes.ts";
import { loadSettings } from "../../store/settings.ts";
import { stablePath } from "../../sys/own_path.ts";
import { print } from "../../sys/stdio.ts";
import { oneLine } from "../../text/plain.ts";
import { type Change, joinPlans, type Plan } from "../../wiring/change.ts";

interface InstallOptions {
  host?: string;
  provider?: string;
  allowRecall?: boolean;
  dryRun?: boolean;
}

/** Every plan is made before any is carried out, so one file that cannot be parsed leaves all alone. */
function plansFor(
  { host }: InstallOptions,
  plan: (setup: Setup) => Plan,
): Promise<(Plan & { host: Host })[]> {
  const hosts = host ? ALL_HOSTS.filter(({ name }) => name === host) : hostsFound();
  return Promise.all(hosts.map(async (host) => ({ host, ...plan(await host.setup()) })));
}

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

/** Wires the hooks and the skill into the hosts, and says what will work there and what is left to do. */
export async function install(options: InstallOptions): Promise<void> {
  const wish = { binary: stablePath(), allowRecall: options.allowRecall === true };
  const plans = await plansFor(options, (setup) => setup.install(wish));
  if (plans.length === 0) {
    const names = ALL_HOSTS.map(({ name }) => name).join("|");
    throw new Failure(`${NO_HOST} (install one, or name it: prep-compact install --host ${names})`);
  }
  carryOut(
    [...joinPlans(plans).changes, ...options.provider ? providerChanges(options.provider) : []],
    options,
  );
  if (options.dryRun) return;

  const { settings } = await loadSettings({ remember: false });
  for (const { host, changes, remarks } of plans) {
    const say = (text: string): void => print(`${host.title}: ${oneLine(text)}`);
    say(changes.length > 0 ? "installed; it takes effect in new sessions." : "already installed.");
    remarks.forEach(say);
    const { abilities, wiring } = await checkHost(host, settings);
    for (const { message, fix } of [...abilities, ...wiring.filter(({ level }) => level !== "ok")]) {
      say(`${message}.${fix ? ` To fix: ${fix}.` : ""}`);
    }
  }
}

/** Takes the hooks and the skill out of the hosts. */
export async function uninstall(options: InstallOptions): Promise<void> {
  const { changes, remarks } = joinPlans(await plansFor(options, (setup) => setup.uninstall()));
  carryOut(changes, options);
  if (options.dryRun) return;
  for (const remark of remarks) print(remark);
  print(
    `${
      changes.length > 0 ? "Uninstalled" : "Nothing was installed"
    }. To delete the stored records, run: prep-compact forget --all`,
  );
}
