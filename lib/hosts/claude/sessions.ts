import { basename, dirname, join } from "node:path";
import { listFolder, reachableStat } from "../../sys/files.ts";
import { LINE_FILES } from "../line_files.ts";
import type { Sessions } from "../sessions.ts";
import { claudeHome } from "./home.ts";
import { titleOf } from "./title.ts";

function projects(): string[] {
  const root = join(claudeHome(), "projects");
  return listFolder(root).map(({ name }) => join(root, name));
}

/** The transcripts in a project's folder. Version 2.0 kept subagents among them, as `agent-*.jsonl`. */
export function transcriptsIn(project: string): string[] {
  return listFolder(project).filter(({ name }) => name.endsWith(".jsonl") && !name.startsWith("agent-"))
    .map(({ name }) => join(project, name));
}

function agentsIn(workflow: string): string[] {
  return listFolder(workflow).map(({ name }) => name).filter((name) => /^agent-.*\.jsonl$/.test(name)).sort()
    .map((name) => join(workflow, name));
}

/** Some files, newest first, less those that are not there. */
export function newestFirst(paths: readonly string[]): string[] {
  return paths.flatMap((path) => {
    const stat = reachableStat(path);
    return stat ? [{ path, time: stat.mtimeMs }] : [];
  }).sort((a, b) => b.time - a.time).map(({ path }) => path);
}

/** Claude Code's transcripts: `projects/<directory>/<session id>.jsonl`. */
export const sessions: Sessions = {
  variable: "CLAUDE_CODE_SESSION_ID",
  storage: LINE_FILES,
  repeatsBranch: true,
  titleOf,
  list: () => projects().flatMap(transcriptsIn),
  // Entering a worktree moves a transcript, and may leave an older copy behind.
  find: (id) =>
    basename(id) === id
      ? newestFirst(projects().map((project) => join(project, `${id}.jsonl`)))[0]
      : undefined,
  async ancestor(link, from) {
    if (link.compaction) return (await import("./fork.ts")).parentOfFork(from, link.compaction);
    const path =
      [link.path ?? "", join(dirname(from), `${basename(link.id)}.jsonl`)].find(LINE_FILES.extentOf) ??
        sessions.find(link.id);
    if (!path || link.approved === undefined) return { id: link.id, path, end: link.end };
    const proposal = await (await import("./last_proposal.ts")).lastProposal(path, { before: link.approved });
    return { id: link.id, ...proposal && { path, end: proposal.end } };
  },
  delegates(key, from) {
    const folder = dirname(from);
    const places = [join(folder, basename(from, ".jsonl"), "subagents"), join(folder, "subagents"), folder];
    if (key.startsWith("wf_")) {
      return Promise.resolve(agentsIn(join(places[0] ?? "", "workflows", basename(key))));
    }
    const files = places.map((place) => join(place, `agent-${basename(key)}.jsonl`));
    return Promise.resolve(files.filter(LINE_FILES.extentOf).slice(0, 1));
  },
};
