import { devNull } from "node:os";
import { join } from "node:path";
import plugin from "../../../../skill/hooks/codex.json" with { type: "json" };
import policy from "../../../../skill/skills/prep-compact/agents/openai.yaml" with { type: "text" };
import { asRow, type Row } from "../../../model/json.ts";
import { readText } from "../../../sys/files.ts";
import { stablePath } from "../../../sys/own_path.ts";
import { joinPlans } from "../../../wiring/change.ts";
import { checkHooks } from "../../../wiring/check_hooks.ts";
import { hooksFile } from "../../../wiring/hooks_file.ts";
import type { Note } from "../../../wiring/note.ts";
import { type OwnFiles, placeFiles, removeFiles } from "../../../wiring/own_files.ts";
import { isBefore, readVersion } from "../../../wiring/read_version.ts";
import {
  type Hooks,
  inShell,
  parseHooksFile,
  pointHooks,
  registrations,
} from "../../../wiring/registrations.ts";
import { enterFile, leaveFile } from "../../../wiring/shared_file.ts";
import { SKILL_PATH, skillFor, UNLISTED_SKILL } from "../../../wiring/skill.ts";
import type { Setup } from "../../setup.ts";
import { codexConfig } from "../config.ts";
import { codexHome } from "../home.ts";
import { abilitiesOf, SINCE } from "./abilities.ts";
import { checkTrust } from "./trust.ts";

const UNLISTED = [UNLISTED_SKILL, "a1499d95abd8447558c535fe5554adcc3c9b988a0a39264a6283d430effe1e94"];
const NO_RULE = "the agent needs no rule for recall: it only reads, which Codex's sandbox allows.";

function hooksPath(): string {
  return join(codexHome(), "hooks.json");
}

/** Codex trusts an entry by its hash: any change to one makes every user review it again. */
function hooksFor(binary: string): Hooks {
  return pointHooks(plugin.hooks, inShell(binary));
}

function filesFor(binary: string): OwnFiles {
  const texts = { [SKILL_PATH]: skillFor(binary), "skills/prep-compact/agents/openai.yaml": policy };
  return { home: codexHome(), texts, unlisted: UNLISTED };
}

/** Finds what in `config.toml` doubles our hooks or turns them off. */
function checkConfig(config: Row, { isWired }: { isWired: boolean }): Note[] {
  const path = join(codexHome(), "config.toml");
  const notes: Note[] = [];
  if (registrations(config.hooks).length > 0) {
    notes.push({
      level: "warning",
      message: `hooks of ours stand in ${path}${
        isWired ? " too, so they run twice" : ", where install does not update them"
      }`,
      fix: `remove them from that file${isWired ? "" : ", then run: prep-compact install --host codex"}`,
    });
  }
  if (asRow(config.features).hooks === false) {
    notes.push({ level: "error", message: "features.hooks is off", fix: `turn it on in ${path}` });
  }
  return notes;
}

/** Codex's set-up: its file of hooks and the skill. */
export const setup: Setup = {
  install({ binary, allowRecall }) {
    const { changes } = joinPlans([
      enterFile(hooksFile(hooksPath(), hooksFor(binary))),
      placeFiles(filesFor(binary)),
    ]);
    return { changes, remarks: allowRecall ? [NO_RULE] : [] };
  },

  uninstall() {
    const binary = stablePath();
    return joinPlans([leaveFile(hooksFile(hooksPath(), hooksFor(binary))), removeFiles(filesFor(binary))]);
  },

  async check(options) {
    const path = hooksPath();
    const ours = registrations(parseHooksFile(readText(path) ?? "", path).hooks);
    const config = await codexConfig("");
    // Even for --version, Codex makes its folder and puts links there, unless it cannot.
    const version = options.version ?? await readVersion("codex", { CODEX_HOME: devNull });
    const hasPlugin = Object.entries(asRow(config.plugins))
      .some(([name, state]) => name.startsWith("prep-compact@") && asRow(state).enabled === true);
    const wiring = checkHooks(ours, { name: "codex", path, hooksFor, filesFor, hasPlugin });
    const isWired = wiring.length > 0;
    // Where nothing can be restored, trust is not what is wrong.
    if (isWired && !isBefore(version, SINCE.restoring)) {
      wiring.push(checkTrust(ours, { states: asRow(asRow(config.hooks).state), version }));
    }
    return {
      installed: isWired || registrations(config.hooks).length > 0,
      abilities: abilitiesOf(version, options),
      wiring: [...wiring, ...checkConfig(config, { isWired })],
    };
  },
};
