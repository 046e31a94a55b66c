import { join } from "node:path";
import { VARIABLES } from "../hosts/variables.ts";
import { messageOf } from "../model/failure.ts";
import { asRow, parseRow } from "../model/json.ts";
import type { Config, Settings } from "../model/settings.ts";
import { dangles, readText, remove, statOf, writeAtomic } from "../sys/files.ts";
import { hash } from "../text/hash.ts";
import { configPath, stateFolder } from "./paths.ts";

/** The settings in force, and what is wrong with the file or the environment. */
export interface LoadedSettings {
  settings: Settings;
  problem?: string;
}

/** The settings where neither the file nor the environment says otherwise. */
export const DEFAULTS: Settings = {
  brief_chars: 30_000,
  brief_percent: 5,
  steer: true,
  restore: true,
  user_quotes: true,
  keep_days: 30,
};

async function fromFile(remember: boolean): Promise<{ config: Config; problem?: string }> {
  const goodPath = join(stateFolder(), "last-good-config.json");
  let text: string | undefined;
  let problem: string | undefined;
  try {
    text = readText(configPath());
    if (text === undefined && statOf(configPath())) problem = "it is not a file";
    else if (text === undefined && dangles(configPath())) problem = "it is behind a link that leads nowhere";
  } catch (error) {
    problem = messageOf(error);
  }
  if (text === undefined && !problem) {
    if (remember) tolerate(() => statOf(goodPath) && remove(goodPath));
    return { config: {} };
  }

  // The last good copy also spares every hook the parser and the schema while the file is unchanged.
  const good = tolerate(() => parseRow(readText(goodPath) ?? "{}"));
  const lastGood: Config = asRow(good?.config);
  if (text !== undefined && good?.source === hash(text)) return { config: lastGood };
  const parsed = (await import("./parse_config.ts")).parseConfig(text ?? "");
  problem ??= parsed.problem;
  if (!problem) {
    if (remember) {
      tolerate(() => writeAtomic(goodPath, JSON.stringify({ source: hash(text ?? ""), ...parsed })));
    }
    return parsed;
  }
  const config = { ...good?.config ? lastGood : parsed.config };
  if (parsed.config.user_quotes === false) config.user_quotes = false;
  return { config, problem: `${configPath()}: ${problem} (fix the file; see: prep-compact schema config)` };
}

/** The copy is a convenience: a state folder that cannot be used must not cost the settings. */
function tolerate<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** Loads the settings. With a broken file they are the last good ones. `remember: false` writes nothing. */
export async function loadSettings({ remember = true } = {}): Promise<LoadedSettings> {
  const { config, problem } = await fromFile(remember);
  const settings = { ...DEFAULTS, ...config };
  const { [VARIABLES.warnTokens]: warn, PREP_COMPACT_NO_USER_QUOTES: noQuotes } = process.env;
  if (noQuotes) settings.user_quotes = noQuotes === "0" || noQuotes === "false";
  if (!warn) return { settings, problem };
  if (/^\s*\d+\s*$/.test(warn)) return { settings: { ...settings, warn_tokens: Number(warn) }, problem };
  return {
    settings,
    problem: problem ?? `${VARIABLES.warnTokens} is "${warn}" (set it to a whole number)`,
  };
}
