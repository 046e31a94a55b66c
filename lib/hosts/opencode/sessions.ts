import { join, resolve } from "node:path";
import { listFolder, reachableStat } from "../../sys/files.ts";
import type { Sessions } from "../sessions.ts";
import { dataFolder } from "./home.ts";
import { storage, titleOf } from "./storage.ts";
import { addressIn, pathOf, sessionsIn } from "./tables.ts";

/** `opencode-stable.db`: a build of another channel has a database of its own. Version 2 has taken `next` in. */
const CHANNEL = /^opencode-(?!next\.)[\w.-]+\.db$/;

/** The databases that should be there. */
export function databases(): string[] {
  const [folder, named] = [dataFolder(), process.env.OPENCODE_DB];
  if (named) return named === ":memory:" ? [] : [resolve(folder, named)];
  const channels = listFolder(folder).filter(({ name }) => CHANNEL.test(name)).map(({ name }) =>
    join(folder, name)
  );
  const usual = join(folder, "opencode.db");
  return channels.length === 0 || reachableStat(usual) ? [...channels, usual] : channels;
}

/** OpenCode's sessions: rows of a SQLite database, named by paths of our own making. */
export const sessions: Sessions = {
  variable: "OPENCODE_SESSION_ID",
  storage,
  titleOf,
  list() {
    if (!process.env.OPENCODE_DB && !reachableStat(dataFolder())) return [];
    const all = databases().flatMap((file) => sessionsIn(file)).filter(({ parent }) => !parent);
    return [...new Map(all.map((address) => [address.id, pathOf(address)])).values()];
  },
  find: (id) =>
    id.startsWith("ses_")
      ? databases().flatMap((file) => sessionsIn(file, id)).map(pathOf).at(-1)
      : undefined,
  ancestor: ({ id, path, end }) => Promise.resolve({ id, path, end }),
  delegates(id, from) {
    const parent = addressIn(from);
    return Promise.resolve(parent ? [pathOf({ ...parent, id })].filter(storage.extentOf) : []);
  },
};
