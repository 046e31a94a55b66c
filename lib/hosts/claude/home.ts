import { folderFrom, inHome } from "../../sys/folders.ts";

/** Claude Code's configuration folder. */
export function claudeHome(): string {
  return folderFrom("CLAUDE_CONFIG_DIR") ?? inHome(".claude");
}
