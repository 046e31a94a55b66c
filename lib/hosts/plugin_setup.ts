import { join } from "node:path";
import { readText } from "../sys/files.ts";
import { stablePath } from "../sys/own_path.ts";
import { findProgram } from "../sys/programs.ts";
import type { Note } from "../wiring/note.ts";
import { type OwnFiles, placeFiles, removeFiles, staleFiles } from "../wiring/own_files.ts";
import { isBefore, unknownVersion, type Version } from "../wiring/read_version.ts";
import askBinary from "./ask_binary.js" with { type: "text" };
import type { Setup } from "./setup.ts";

/** What sets one host's plugin apart. */
export interface Plugin {
  /** The host's name, as `--host` takes it. */
  name: string;
  home(): string;
  /** Where the plugin goes under that folder, and its source, which imports from `ask_binary.js`. */
  path: string;
  source: string;
  /** The skill and any further files, by path. */
  others(binary: string): Record<string, string>;
  version(): Promise<Version>;
  /** The oldest version that everything was tried on. */
  testedFrom: string;
  /** What a provider can do on a version. */
  reach(version: Version): string;
}

const IMPORT = /^import .* from "..\/ask_binary.js";$/m;
const BINARY = /(?<=^const BINARY = )".*"(?=;)/m;

/** A host loads the one file, so the shared part is written into it. */
function filesOf({ home, path, source, others }: Plugin, binary: string): OwnFiles {
  const shared = askBinary.replace(BINARY, () => JSON.stringify(binary)).replace(/^export /gm, "").trimEnd();
  const texts = { [path]: source.replace(IMPORT, () => shared), ...others(binary) };
  return { home: home(), texts };
}

function checkFiles(plugin: Plugin, binary: string): Note[] {
  const fix = `prep-compact install --host ${plugin.name}`;
  const stale = staleFiles(filesOf(plugin, binary));
  if (!findProgram(binary)) {
    return [{ level: "error", message: `the plugin points at ${binary}, which cannot run`, fix }];
  }
  return stale.length > 0
    ? [{ level: "warning", message: `missing, edited or outdated: ${stale.join(", ")}`, fix }]
    : [{ level: "ok", message: `the plugin is ${join(plugin.home(), plugin.path)}` }];
}

function versionNote(version: Version, testedFrom: string): Note {
  if (version.number === undefined) return unknownVersion(version.unknown, testedFrom);
  const on = `version ${version.number}`;
  return isBefore(version, testedFrom)
    ? {
      level: "warning",
      message: `${on} is older than any that was tested`,
      fix: `update to ${testedFrom} or later`,
    }
    : { level: "ok", message: `${on}: restoring, steering and providers work` };
}

/** The set-up of a host that loads a plugin from its folder: that file and the skill, and none of the user's. */
export function pluginSetup(plugin: Plugin): Setup {
  return {
    install: ({ binary, allowRecall }) => ({
      ...placeFiles(filesOf(plugin, binary)),
      remarks: allowRecall
        ? ["no rule was added for recall: by default, this host runs commands without asking."]
        : [],
    }),
    uninstall: () => removeFiles(filesOf(plugin, stablePath())),
    async check({ hasProvider, version: given }) {
      const named = BINARY.exec(readText(join(plugin.home(), plugin.path)) ?? "")?.[0];
      if (!named) return { installed: false, abilities: [], wiring: [] };
      const version = given ?? await plugin.version();
      const reach: Note[] = hasProvider ? [{ level: "ok", message: plugin.reach(version) }] : [];
      return {
        installed: true,
        abilities: [versionNote(version, plugin.testedFrom), ...reach],
        wiring: checkFiles(plugin, JSON.parse(named)),
      };
    },
  };
}
