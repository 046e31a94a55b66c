import { isBefore } from "../../wiring/read_version.ts";
import { skillFor } from "../../wiring/skill.ts";
import { pluginSetup } from "../plugin_setup.ts";
import type { Setup } from "../setup.ts";
import { opencodeHome } from "./home.ts";
import notices from "./notices.js" with { type: "text" };
import source from "./plugin.js" with { type: "text" };
import { OWN_SKILL } from "./typed.ts";
import { opencodeVersion } from "./version.ts";

/** The skill as a command: OpenCode offers its skills to the model, and not in the user's menu. */
function commandFor(binary: string): string {
  const body = skillFor(binary).replace(/^---[^]*?\n---\s+/, "");
  return `---\ndescription: Draft what the next compaction must keep\n---\n\n/prep-compact $ARGUMENTS${OWN_SKILL}${body}</prep-compact-skill>\n`;
}

/** OpenCode's set-up: one plugin for both versions, its counterpart in version 2's terminal, and the skill. */
export const setup: Setup = pluginSetup({
  name: "opencode",
  home: opencodeHome,
  path: "plugins/prep-compact.js",
  source,
  others: (binary) => ({
    "plugins/prep-compact-notices/tui.js": notices,
    "commands/prep-compact.md": commandFor(binary),
  }),
  version: opencodeVersion,
  testedFrom: "1.19.5",
  reach: (version) =>
    `the provider can replace the history with one summary and the latest messages${
      isBefore(version, "2") ? "; one short model call remains" : ""
    }`,
});
