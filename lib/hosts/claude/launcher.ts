import { randomUUID } from "node:crypto";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Failure } from "../../model/failure.ts";
import type { Row } from "../../model/json.ts";
import { readText, writeAtomic } from "../../sys/files.ts";
import { IS_WINDOWS } from "../../sys/is_windows.ts";
import { stablePath } from "../../sys/own_path.ts";
import { parseHooksFile, registrations } from "../../wiring/registrations.ts";
import type { Launcher } from "../launcher.ts";
import { hooksFor } from "./setup/files.ts";
import { settingsPath } from "./setup/settings_file.ts";
import { checkSwitches, hasPlugin } from "./setup/switches.ts";

/** Settings as JSON, or on Windows as a file: PowerShell drops the double quotes from a printed command's JSON. */
function settingsArgument(settings: Row): string {
  if (!IS_WINDOWS) return JSON.stringify(settings);
  const path = join(tmpdir(), "prep-compact-hooks.json");
  writeAtomic(path, JSON.stringify(settings));
  return path;
}

/** The arguments that make sure that our hooks run in a new session. Only a hook can give it the record. */
function hookArguments(directory: string): string[] {
  const [off] = checkSwitches(directory);
  if (off) throw new Failure(`${off.message}, and the new session would get no record (${off.fix})`);
  const path = settingsPath();
  const ours = registrations(parseHooksFile(readText(path) ?? "", path).hooks);
  if (hasPlugin() || ours.some(({ event, matcher }) => event === "SessionStart" && !matcher)) return [];
  if (ours.length === 0) return ["--settings", settingsArgument({ hooks: hooksFor(stablePath()) })];
  throw new Failure(`our hooks in ${path} do not run when a session starts (run: prep-compact install)`);
}

/** Starts Claude Code under an id of our choosing, by which our hook knows the session. */
export const launcher: Launcher = {
  program: "claude",
  bringsHooks: true,
  async withRecord({ directory }, { awaitStart }) {
    const hooks = hookArguments(directory);
    const id = randomUUID();
    await awaitStart(id);
    return { id, command: ["claude", ...hooks, "--session-id", id] };
  },
};
