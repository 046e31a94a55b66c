import { join, resolve } from "node:path";
import { Failure } from "../../model/failure.ts";
import { listFolder, reachableStat } from "../../sys/files.ts";
import type { OnTrouble, Sessions } from "../sessions.ts";
import { dataFolder } from "./home.ts";
import { storage, titleOf } from "./storage.ts";
import { addressIn, type Listed, pathOf, sessionsIn } from "./tables.ts";

/** `opencode-stable.db`: a build of another channel has a database of its own. Version 2 has taken `next` in. */
const CHANNEL = /^opencode-(?!next\.)[\w.-]+\.db$/;

/** The databases that should be there. */
function databases(): string[] {
  const [folder, named] = [dataFolder(), process.env.OPENCODE_DB];
  if (named) return named === ":memory:" ? [] : [resolve(folder, named)];
  const channels = listFolder(folder).filter(({ name }) => CHANNEL.test(name)).map(({ name }) =>
    join(folder, name)
  );
  const usual = join(folder, "opencode.db");
  return channels.length === 0 || reachableStat(usual) ? [...channels, usual] : channels;
}

function readableIn(file: string, { id, onTrouble }: { id?: string; onTrouble?: OnTrouble }): Listed[] {
  try {
    return sessionsIn(file, id);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    onTrouble?.(error);
    return [];
  }
}

/** The session with an id, in any table or in one. If no database has it, one that cannot be read is an error. */
export function sessionWith(id: string, table?: Listed["table"]): Listed | undefined {
  let trouble: Failure | undefined;
  for (const file of databases().reverse()) {
    const all = readableIn(file, { id, onTrouble: (failure) => trouble ??= failure });
    const found = all.findLast((one) => one.table === (table ?? one.table));
    if (found) return found;
  }
  if (trouble) throw trouble;
}

/** OpenCode's sessions: rows of a SQLite database, named by paths of our own making. */
export const sessions: Sessions = {
  variable: "OPENCODE_SESSION_ID",
  storage,
  titleOf,
  list(onTrouble) {
    if (!process.env.OPENCODE_DB && !reachableStat(dataFolder())) return [];
    const all = databases().flatMap((file) => readableIn(file, { onTrouble })).filter(({ parent }) =>
      !parent
    );
    return [...new Map(all.map((address) => [address.id, pathOf(address)])).values()];
  },
  find(id) {
    const found = id.startsWith("ses_") ? sessionWith(id) : undefined;
    return found && pathOf(found);
  },
  ancestor: ({ id, path, end }) => Promise.resolve({ id, path, end }),
  delegates(id, from) {
    const parent = addressIn(from);
    return Promise.resolve(parent ? [pathOf({ ...parent, id })].filter(storage.extentOf) : []);
  },
};
