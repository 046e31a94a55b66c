import { basename, join } from "node:path";
import { ALL_HOSTS } from "../hosts/hosts.ts";
import { VARIABLES } from "../hosts/variables.ts";
import { listFolder, reachableStat } from "../sys/files.ts";
import { configHome, folderFrom, stateHome } from "../sys/folders.ts";

const NAME = "prep-compact";

/** The folder that every route shares: flags, receipts and the error log, and by default the handoffs. */
export function stateFolder(): string {
  return folderFrom("PREP_COMPACT_DATA") ??
    join(stateHome(), NAME);
}

/** Our plugin's data folder, if we run as the plugin. Another plugin's may leak into the environment. */
export function pluginFolder(): string | undefined {
  const folder = folderFrom(VARIABLES.pluginData);
  const root = folderFrom(VARIABLES.pluginRoot);
  return folder && (basename(folder).includes(NAME) || root && reachableStat(join(root, "bin", NAME)))
    ? folder
    : undefined;
}

/** Where this process keeps handoffs. If `install` has wired the plugin's host too, both routes share one record. */
export function handoffFolder(): string {
  const plugin = folderFrom("PREP_COMPACT_DATA") ? undefined : pluginFolder();
  return plugin && !reachableStat(join(plugin, "../../../skills", NAME, "SKILL.md")) ? plugin : stateFolder();
}

/** Every folder that may hold something of ours. A shell does not see the plugin's variable. */
export function allFolders(): string[] {
  const plugins = ALL_HOSTS.map((host) => join(host.home(), "plugins/data"))
    .flatMap((data) =>
      listFolder(data).filter(({ name }) => name.startsWith(NAME)).map(({ name }) => join(data, name))
    );
  return [...new Set([handoffFolder(), stateFolder(), ...plugins])];
}

/** The folder of the settings file. */
export function configFolder(): string {
  return join(configHome(), NAME);
}

/** The settings file. */
export function configPath(): string {
  return join(configFolder(), "config.jsonc");
}

/** A session's id as part of a file name: itself if that is safe, else its SHA-1. */
export async function fileKey(sessionId: string): Promise<string> {
  if (/^[A-Za-z0-9_-]{1,64}$/.test(sessionId)) return sessionId;
  const { createHash } = await import("node:crypto");
  return createHash("sha1").update(sessionId).digest("hex");
}

/** The three files of a session's handoff. */
export function recordPaths(key: string, folder: string): { state: string; story: string; ledger: string } {
  return {
    state: join(folder, `handoff-${key}.json`),
    story: join(folder, `story-${key}.jsonl`),
    ledger: join(folder, `ledger-${key}.bin`),
  };
}

/** The folder that holds a session's handoff, or that will. A session keeps the one that it began in. */
export function recordFolder(key: string): string {
  const holds = (folder: string): boolean => reachableStat(recordPaths(key, folder).state) !== undefined;
  const own = handoffFolder();
  return holds(own) ? own : allFolders().find(holds) ?? own;
}

/** A session's log of receipts. */
export function receiptsPath(key: string): string {
  return join(stateFolder(), `receipts-${key}.jsonl`);
}

/** The folder of a session's flags. */
export function flagsFolder(key: string): string {
  return join(stateFolder(), `flags-${key}`);
}
