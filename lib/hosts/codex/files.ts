import { dirname, join } from "node:path";
import { listFolder } from "../../sys/files.ts";
import { folderFrom, inHome } from "../../sys/folders.ts";

const ROLLOUT = /\.jsonl(?:\.zst)?$/;

/** Codex's configuration folder. */
export function codexHome(): string {
  return folderFrom("CODEX_HOME") ?? inHome(".codex");
}

/** The rollouts under a folder. Names sort by time, so the newest come first. */
function* rolloutsIn(folder: string, depth = 4): Generator<string> {
  for (const { name } of listFolder(folder).sort((a, b) => a.name < b.name ? 1 : -1)) {
    if (ROLLOUT.test(name)) yield `${folder}/${name}`;
    else if (depth > 0) yield* rolloutsIn(`${folder}/${name}`, depth - 1);
  }
}

function* rollouts(home: string): Generator<string> {
  yield* rolloutsIn(join(home, "sessions"));
  yield* rolloutsIn(join(home, "archived_sessions"));
}

/** The newest rollout of each session. A rewind starts a new file, named `…-<id>_<segment>.jsonl`. */
export function transcripts(): string[] {
  const newest = new Map<string, string>();
  for (const path of rollouts(codexHome())) {
    const id = /([0-9a-f-]{36})(?:_[0-9a-f-]+)?\.jsonl/.exec(path.slice(-90))?.[1] ?? path;
    if (!newest.has(id)) newest.set(id, path);
  }
  return [...newest.values()];
}

/** A session's newest rollout. */
export function find(id: string): string | undefined {
  for (const path of rollouts(codexHome())) {
    const name = /\/rollout-[\d-]+T\d\d-\d\d-\d\d-([^/]*?)\.jsonl(?:\.zst)?$/.exec(path)?.[1];
    if (name === id || name?.startsWith(`${id}_`)) return path;
  }
}

/** Where the rollout whose name ends in an id may be: in the same Codex home, or copied beside this one. */
export function relatives(path: string, id: string): string[] {
  const home = /^(.*)\/(?:archived_)?sessions\//.exec(path)?.[1];
  const isNamed = (file: string): boolean => file.replace(ROLLOUT, "").endsWith(id);
  for (const file of home ? rollouts(home) : []) if (isNamed(file)) return [file];
  const beside = [...rolloutsIn(dirname(path), 0)];
  return beside.some(isNamed) ? beside.filter(isNamed) : beside;
}
