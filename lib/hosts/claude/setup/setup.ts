import { readText } from "../../../sys/files.ts";
import { IS_WINDOWS } from "../../../sys/is_windows.ts";
import { stablePath } from "../../../sys/own_path.ts";
import { joinPlans } from "../../../wiring/change.ts";
import { checkHooks } from "../../../wiring/check_hooks.ts";
import { placeFiles, removeFiles } from "../../../wiring/own_files.ts";
import { isBefore, readVersion } from "../../../wiring/read_version.ts";
import { parseHooksFile, registrations } from "../../../wiring/registrations.ts";
import { escapesRules, ruleWord } from "../../../wiring/rule_word.ts";
import { enterFile, leaveFile } from "../../../wiring/shared_file.ts";
import type { Setup } from "../../setup.ts";
import { abilitiesOf, SINCE } from "./abilities.ts";
import { filesFor, hooksFor } from "./files.ts";
import { recallRules, settingsFile, settingsPath } from "./settings_file.ts";
import { checkSwitches, hasPlugin } from "./switches.ts";

const STILL_ASKS =
  "in PowerShell it still asks, as no rule there matches a path that needs quotes (move the binary to a plainer one).";

/** Claude Code's set-up: hooks and a permission in its settings, the skill, and the gate's mod. */
export const setup: Setup = {
  install(wish) {
    const { changes } = joinPlans([enterFile(settingsFile(wish)), placeFiles(filesFor(wish.binary))]);
    const rules = recallRules(wish.binary).join(" or ");
    const remarks = [
      `the agent may search its own session without asking, by the rule ${rules}.`,
      ...escapesRules(ruleWord(wish.binary)) ? [STILL_ASKS] : [],
    ];
    return { changes, remarks: wish.allowRecall ? remarks : [] };
  },

  uninstall() {
    const binary = stablePath();
    return joinPlans([
      leaveFile(settingsFile({ binary, allowRecall: false })),
      removeFiles(filesFor(binary)),
    ]);
  },

  async check(options) {
    const path = settingsPath();
    const ours = registrations(parseHooksFile(readText(path) ?? "", path).hooks);
    const version = options.version ?? await readVersion("claude");
    const wiring = checkHooks(ours, { name: "claude", path, hooksFor, filesFor, hasPlugin: hasPlugin() });
    const installed = wiring.length > 0;
    // On Windows, `install` writes them so too: only a newer host helps.
    const mayIgnoreArgs = version.number ? isBefore(version, SINCE.args) : !IS_WINDOWS;
    if (mayIgnoreArgs && ours.some(({ handler }) => handler.args)) {
      wiring.push({
        level: version.number ? "error" : "warning",
        message: `hooks are written with "args", which is ignored before ${SINCE.args}`,
        fix: IS_WINDOWS ? "update Claude Code" : "prep-compact install --host claude",
      });
    }
    return { installed, abilities: abilitiesOf(version, options), wiring: [...wiring, ...checkSwitches()] };
  },
};
