import { basename, dirname, join } from "node:path";
import { listFolder, statOf } from "../../sys/files.ts";
import { folderFrom, inHome } from "../../sys/folders.ts";

/** Claude Code's configuration folder. */
export function claudeHome(): string {
  return folderFrom("CLAUDE_CONFIG_DIR") ?? inHome(".claude");
}

function projects(): string[] {
  const root = join(claudeHome(), "projects");
  return listFolder(root).map(({ name }) => join(root, name));
}

/** The transcripts of all sessions. Version 2.0 kept subagents beside them, as `agent-*.jsonl`. */
export function transcripts(): string[] {
  return projects().flatMap((project) =>
    listFolder(project).filter(({ name }) => name.endsWith(".jsonl") && !name.startsWith("agent-"))
      .map(({ name }) => `${project}/${name}`)
  );
}

/** A session's transcript. Entering a worktree moves it, and may leave an older copy behind. */
export function find(id: string): string | undefined {
  if (id.includes("/")) return undefined;
  return projects().map((project) => `${project}/${id}.jsonl`).filter(statOf)
    .sort((a, b) => (statOf(b)?.mtimeMs ?? 0) - (statOf(a)?.mtimeMs ?? 0))[0];
}

/** Where a subagent's transcript may be. */
export function relatives(path: string, agentId: string): string[] {
  const folder = dirname(path);
  return [join(folder, basename(path, ".jsonl"), "subagents"), join(folder, "subagents"), folder]
    .map((place) => join(place, `agent-${basename(agentId)}.jsonl`));
}
