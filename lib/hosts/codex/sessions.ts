import { dirname, join } from "node:path";
import { asRow, type Row } from "../../model/json.ts";
import { listFolder } from "../../sys/files.ts";
import { readRows } from "../../sys/read_rows.ts";
import { LINE_FILES } from "../line_files.ts";
import type { Sessions } from "../sessions.ts";
import { codexHome } from "./home.ts";
import { titleOf } from "./title.ts";

const ROLLOUT = /\.jsonl(?:\.zst)?$/;

/** The rollouts under a folder. Names sort by time, so the newest come first. */
function* rolloutsIn(folder: string, depth = 4): Generator<string> {
  for (const { name } of listFolder(folder).sort((a, b) => a.name < b.name ? 1 : -1)) {
    if (ROLLOUT.test(name)) yield join(folder, name);
    else if (depth > 0) yield* rolloutsIn(join(folder, name), depth - 1);
  }
}

function* rollouts(home: string): Generator<string> {
  yield* rolloutsIn(join(home, "sessions"));
  yield* rolloutsIn(join(home, "archived_sessions"));
}

/** The payload of a rollout's first row, its `session_meta`. */
export async function metaOf(path: string): Promise<Row> {
  let meta: Row = {};
  await readRows(path, { onRow: (row) => !!(meta = asRow(row.payload)) });
  return meta;
}

/** Rollouts by their home and id, so that a long chain lists each folder once. */
const seen = new Map<string, string>();

/** The rollout whose name ends in an id: in the same Codex home as another, copied beside it, or in ours. */
async function rolloutNamed(id: string, from: string): Promise<string | undefined> {
  const home = /^(.*)[\\/](?:archived_)?sessions[\\/]/.exec(from)?.[1];
  const isOther = (path: string): boolean => path !== from && LINE_FILES.extentOf(path) !== undefined;
  const known = seen.get(`${home} ${id}`);
  if (known && home && isOther(known)) return known;
  const beside = [...rolloutsIn(dirname(from), 0)];
  for (const path of beside) seen.set(`${home} ${rolloutId(path, "")}`, path);
  for (const paths of [beside, rollouts(home ?? codexHome())]) {
    for (const path of paths) if (path.replace(ROLLOUT, "").endsWith(id) && isOther(path)) return path;
  }
  for (const path of home ? [] : beside.filter(isOther)) {
    if ((await metaOf(path).catch((): Row => ({}))).id === id) return path;
  }
}

/** Codex's rollouts: `sessions/YYYY/MM/DD/rollout-<time>-<id>.jsonl`. A rewind starts `…-<id>_<segment>.jsonl`. */
export const sessions: Sessions = {
  variable: "CODEX_THREAD_ID",
  storage: LINE_FILES,
  titleOf,
  list() {
    const newest = new Map<string, string>();
    for (const path of rollouts(codexHome())) {
      const id = /([0-9a-f-]{36})(?:_[0-9a-f-]+)?\.jsonl/.exec(path.slice(-90))?.[1] ?? path;
      if (!newest.has(id)) newest.set(id, path);
    }
    return [...newest.values()];
  },
  find(id) {
    for (const path of rollouts(codexHome())) {
      const name = /rollout-[\d-]+T\d\d-\d\d-\d\d-([^\\/]*?)\.jsonl(?:\.zst)?$/.exec(path)?.[1];
      if (name === id || name?.startsWith(`${id}_`)) return path;
    }
  },
  async ancestor({ id, path = "", end }, from) {
    const found = LINE_FILES.extentOf(path) ? path : await rolloutNamed(rolloutId(path, id), from);
    return { id, path: found, end };
  },
  delegates: async (key, from) => [await rolloutNamed(key, from) ?? []].flat(),
};

/** The id by which a later rollout names this one: the last UUID in its name, else its session's. */
export function rolloutId(path: string, sessionId: string): string {
  return /([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\.jsonl(?:\.zst)?$/.exec(path)?.[1] ?? sessionId;
}
