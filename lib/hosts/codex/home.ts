import { folderFrom, inHome } from "../../sys/folders.ts";

/** Codex's configuration folder. */
export function codexHome(): string {
  return folderFrom("CODEX_HOME") ?? inHome(".codex");
}
