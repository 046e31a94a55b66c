import { join } from "node:path";
import process from "node:process";
import { codexConfig } from "../hosts/codex/config.ts";
import type { Host } from "../hosts/host.ts";
import { messageOf } from "../model/failure.ts";
import { asRow, type Row } from "../model/json.ts";
import type { Settings } from "../model/settings.ts";
import { lastRuns } from "../store/trace.ts";
import { readText } from "../sys/files.ts";
import { findProgram } from "../sys/programs.ts";
import { ageOf } from "../text/measure.ts";
import { pluginIsTrusted, TRUST_STEP, untrustedEvents } from "./codex_trust.ts";
import type { Finding } from "./finding.ts";
import { isWired, parseHooksFile, registrations } from "./registrations.ts";
import { wiringOf } from "./wiring.ts";

/** The finding for a host that has none of our hooks. */
export const NOT_INSTALLED = "no hooks are installed";

/** What a provider will replace on each host. */
export const REACH: Record<string, string> = {
  claude: "the provider replaces every compaction: manual, automatic and mid-turn",
  codex:
    "the provider replaces the history when you run `prep-compact compact`, in a new thread. It can only accept " +
    "or reject Codex's own compactions, unless features.token_budget is on",
};

async function hasPlugin(host: Host, hostSettings: Row): Promise<boolean> {
  const plugins = host.name === "claude"
    ? hostSettings.enabledPlugins
    : (await codexConfig("prep-compact@")).plugins;
  return Object.entries(asRow(plugins))
    .some(([name, state]) =>
      name.startsWith("prep-compact@") && (state === true || asRow(state).enabled === true)
    );
}

/** Checks that a host's hooks are present, alive, registered once and trusted. */
export async function checkHost(host: Host, settings: Settings): Promise<Finding[]> {
  const findings: Finding[] = [];
  const note = (level: Finding["level"], message: string, fix?: string): Finding[] => {
    findings.push({ level, subject: host.title, message, fix });
    return findings;
  };
  const install = `prep-compact install --host ${host.name}`;
  const { hooksPath } = wiringOf(host, process.execPath);
  const text = readText(hooksPath) ?? "";
  let hostSettings: Row;
  try {
    hostSettings = parseHooksFile(text, hooksPath);
  } catch (error) {
    return note("error", messageOf(error).replace(/ \(fix it.*/, ""), "repair that file");
  }

  const ours = registrations(text);
  const plugin = await hasPlugin(host, hostSettings);
  const binaries = [...new Set(ours.map(({ binary }) => binary))];
  const [binary] = binaries;
  if (!binary && !plugin) return note("error", NOT_INSTALLED, install);
  for (const dead of binaries.filter((path) => !findProgram(path))) {
    note("error", `hooks point at ${dead}, which cannot run`, install);
  }

  if (binary) {
    const { hooks, files } = wiringOf(host, binary);
    const missing = Object.keys(hooks).filter((event) => !ours.some((hook) => hook.event === event));
    const kinds = new Set(ours.map(({ event, handler }) => JSON.stringify([event, handler.args])));
    const outdated = Object.keys(files).filter((path) => readText(path) !== files[path]);
    if (missing.length > 0) note("error", `hooks are missing for ${missing.join(", ")}`, install);
    else if (kinds.size < ours.length) note("error", "hooks are registered more than once", install);
    else if (!isWired(text, hooks)) note("warning", "hooks differ from this release's", install);
    else note("ok", `hooks are registered once, in ${hooksPath}`);
    if (outdated.length > 0) note("warning", `missing or outdated: ${outdated.join(", ")}`, install);
    if (plugin) {
      note(
        "warning",
        "installed twice, as a plugin too; only one of the two answers",
        `prep-compact uninstall --host ${host.name}`,
      );
    }
  } else note("ok", "installed as a plugin");

  if (hostSettings.disableAllHooks === true) {
    note("error", "disableAllHooks is on", `remove it from ${hooksPath}`);
  }
  if (host.name === "codex") {
    const untrusted = binary
      ? await untrustedEvents(hooksPath, ours)
      : await pluginIsTrusted()
      ? []
      : ["the plugin"];
    if (untrusted.length > 0) {
      note("warning", `hooks are not trusted, so they do not run: ${untrusted.join(", ")}`, TRUST_STEP);
    } else note("ok", "hooks are trusted");
    const { hooks: enabled } = asRow((await codexConfig("features")).features);
    if (enabled === false) {
      note("error", "features.hooks is off", `turn it on in ${join(host.home(), "config.toml")}`);
    }
  }
  if (settings.provider) note("ok", REACH[host.name] ?? "");
  const runs = [...lastRuns(host.name)].map(([event, time]) => `${event} ${ageOf(time)} ago`);
  return note("ok", runs.length > 0 ? `last ran: ${runs.join(", ")}` : "no hook has run yet");
}
