import manifest from "../../../../skill/.claude-plugin/plugin.json" with { type: "json" };
import plugin from "../../../../skill/hooks/hooks.json" with { type: "json" };
import mod from "../../../../skill/hooks/register.ts" with { type: "text" };
import { IS_WINDOWS } from "../../../sys/is_windows.ts";
import type { OwnFiles } from "../../../wiring/own_files.ts";
import { type Hooks, inShell, type Invocation, pointHooks } from "../../../wiring/registrations.ts";
import { SKILL_PATH, skillFor, UNLISTED_SKILL } from "../../../wiring/skill.ts";
import { claudeHome } from "../home.ts";

// A plugin folder under skills/ loads with no edit to the settings.
const GATE = "skills/prep-compact-gate";

const UNLISTED = [
  UNLISTED_SKILL,
  "e3b9a0a36045b57b5e9c843f205d7ca8fdb43778b293a3e571ff6520194fdc63",
  "a9414e9fe26002943cfd416bc53b2bbe66a0226f3ee344b901cc3ad191b8f914",
  "25c0107aacece1bd93699e23bffa46b9f918efb4ab1cd3ac98b226e7c04fee57",
];

function json(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/**
 * The plugin's hooks, pointed at a binary. They are shell commands, as `args` is ignored before 2.1.139.
 * They end in `|| exit 1` and do not `exec`: status 2 blocks the prompt, and a shell gives it for a
 * damaged file that it takes for a script. On Windows they have `args`: the shell there may be Git Bash
 * or PowerShell, which have no such ending in common and are both slow to start.
 */
export function hooksFor(binary: string): Hooks {
  const withArgs: Invocation = (words) => ({ command: binary, args: words.split(" ") });
  return pointHooks(plugin.hooks, IS_WINDOWS ? withArgs : inShell(binary, " || exit 1"));
}

/** The skill and the gate's mod, pointed at a binary. */
export function filesFor(binary: string): OwnFiles {
  const texts = {
    [SKILL_PATH]: skillFor(binary),
    [`${GATE}/.claude-plugin/plugin.json`]: json({
      ...manifest,
      name: "prep-compact-gate",
      version: undefined,
    }),
    [`${GATE}/hooks/hooks.json`]: json({ modules: plugin.modules }),
    [`${GATE}/hooks/register.ts`]: mod.replace(
      "`${$.plugin.root}/bin/prep-compact`",
      () => JSON.stringify(binary),
    ),
  };
  return { home: claudeHome(), texts, unlisted: UNLISTED };
}
