import skill from "../../skill/skills/prep-compact/SKILL.md" with { type: "text" };
import { programWord } from "../text/program_word.ts";

/** The skill file as the plugin has it. */
export const SKILL: string = skill;

/** Where the skill goes, under a host's folder. */
export const SKILL_PATH = "skills/prep-compact/SKILL.md";

/** The checksum of the skill of version 0.1.0; see `OwnFiles`. */
export const UNLISTED_SKILL = "c73c6e29b40964d0960b3f9f6a53110b349334b4e35dc44bc184095d65fe9505";

/** The skill with every command in backticks, and every rule of a shell, pointed at a binary. */
export function skillFor(binary: string): string {
  const point = (text: string): string =>
    text.replace(/(?<=`|(?:Bash|PowerShell)\()prep-compact(?= )/g, () => programWord(binary));
  return SKILL.replace(/; if the shell cannot find it, [^`]*`[^`]*`/g, "").split("\n").map((line) => {
    const tools = /^allowed-tools: "?(.+?)"?$/.exec(line)?.[1];
    return tools ? `allowed-tools: ${JSON.stringify(point(tools))}` : point(line);
  }).join("\n");
}
