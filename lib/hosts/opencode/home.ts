import { join } from "node:path";
import { folderFrom, inHome } from "../../sys/folders.ts";

/** OpenCode's configuration folder. */
export function opencodeHome(): string {
  return folderFrom("OPENCODE_CONFIG_DIR") ??
    join(folderFrom("XDG_CONFIG_HOME") ?? inHome(".config"), "opencode");
}

/** The folder of its database. */
export function dataFolder(): string {
  return join(folderFrom("XDG_DATA_HOME") ?? inHome(".local", "share"), "opencode");
}
