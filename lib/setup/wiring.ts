import { join } from "node:path";
import claudeManifest from "../../skill/.claude-plugin/plugin.json" with { type: "json" };
import codexHooks from "../../skill/hooks/codex.json" with { type: "json" };
import claudeHooks from "../../skill/hooks/hooks.json" with { type: "json" };
import mod from "../../skill/hooks/register.ts" with { type: "text" };
import policy from "../../skill/skills/prep-compact/agents/openai.yaml" with { type: "text" };
import skill from "../../skill/skills/prep-compact/SKILL.md" with { type: "text" };
import type { Host } from "../hosts/host.ts";
import type { Row } from "../model/json.ts";
import { shellWord } from "../text/plain.ts";

/** The skill file as the plugin has it. */
export const SKILL: string = skill;

/** All that `install` puts into one host's folder: the plugin's files, pointed at a binary. */
export interface Wiring {
  /** The host's file of hooks. */
  hooksPath: string;
  /** Our groups of hooks, by event. */
  hooks: Record<string, Row[]>;
  /** Files that are wholly ours, by path. */
  files: Record<string, string>;
}

const LAUNCHER = "${CLAUDE_PLUGIN_ROOT}/bin/prep-compact";

function pointed(hooks: Wiring["hooks"], from: string, to: string): Wiring["hooks"] {
  return JSON.parse(
    JSON.stringify(hooks, (key, value) => key === "command" ? value.replace(from, () => to) : value),
  );
}

function skillFor(binary: string): string {
  const command = `${shellWord(binary)} facts`;
  return skill.replace(/; if the shell cannot find it, [^`]*`[^`]*`/, "")
    .replace(
      /"Bash\(prep-compact facts \*\)"|prep-compact facts/g,
      (found) => found.startsWith('"') ? JSON.stringify(`Bash(${command} *)`) : command,
    );
}

function json(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** How a host is wired to a binary. */
export function wiringOf(host: Host, binary: string): Wiring {
  const inHost = (path: string): string => join(host.home(), path);
  const skillFile = { [inHost("skills/prep-compact/SKILL.md")]: skillFor(binary) };
  if (host.name === "codex") {
    return {
      hooksPath: inHost("hooks.json"),
      hooks: pointed(codexHooks.hooks, `"${LAUNCHER}"`, shellWord(binary)),
      files: { ...skillFile, [inHost("skills/prep-compact/agents/openai.yaml")]: policy },
    };
  }
  // A plugin folder under skills/ loads with no edit to the settings.
  const gate = (path: string): string => inHost(`skills/prep-compact-gate/${path}`);
  return {
    hooksPath: inHost("settings.json"),
    hooks: pointed(claudeHooks.hooks, LAUNCHER, binary),
    files: {
      ...skillFile,
      [gate(".claude-plugin/plugin.json")]: json({
        ...claudeManifest,
        name: "prep-compact-gate",
        version: undefined,
      }),
      [gate("hooks/hooks.json")]: json({ modules: claudeHooks.modules }),
      [gate("hooks/register.ts")]: mod.replace(
        "`${$.plugin.root}/bin/prep-compact`",
        () => JSON.stringify(binary),
      ),
    },
  };
}
