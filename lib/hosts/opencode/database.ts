import defer * as sqlite from "node:sqlite";
import { Failure, messageOf } from "../../model/failure.ts";
import type { Row } from "../../model/json.ts";
import { bytesAt } from "../../sys/chunks.ts";
import { reachableStat } from "../../sys/files.ts";
import { withSlashes } from "../../text/paths.ts";

const BUSY_MS = 300;
/** The byte of SQLite's header that is 2 if the database has a write-ahead log. */
const LOG_MODE = { start: 18, end: 19 };

const connections = new Map<string, sqlite.DatabaseSync>();

/** A connection lasts until the next `await`, so none is open while we wait for a provider or a host. */
function connect(file: string): sqlite.DatabaseSync {
  const known = connections.get(file);
  if (known) return known;
  // With no log, no host has it open. Even a reader would make one, and fail in a sandbox that allows no writing.
  const isAtRest = bytesAt(file, LOG_MODE)[0] === 2 && !reachableStat(`${file}-wal`);
  // Not by `node:url`, which every hook of every host would then load.
  const location = isAtRest
    ? `file:${withSlashes(file).replace(/[%?#]/g, encodeURIComponent)}?immutable=1`
    : file;
  const database = new sqlite.DatabaseSync(location, { readOnly: true, timeout: BUSY_MS });
  connections.set(file, database);
  queueMicrotask(() => {
    connections.delete(file);
    database.close();
  });
  return database;
}

/** The error for a database whose tables we do not know. */
export function unknownTables(file: string): Failure {
  return new Failure(`OpenCode's database ${file} is of a newer or unknown format (update prep-compact)`);
}

/** The rows of one read-only query. It holds no lock once it has returned, and in a log's mode blocks no writer. */
export function query(file: string, [sql, ...values]: [string, ...(string | number)[]]): Row[] {
  const subject = `OpenCode's database ${file}`;
  if (!connections.has(file) && !reachableStat(file)?.isFile()) {
    throw new Failure(`${subject} is missing (OpenCode 1.2 or later makes it when it starts)`);
  }
  try {
    return connect(file).prepare(sql).all(...values);
  } catch (error) {
    const cause = messageOf(error);
    if (cause.startsWith("no such")) throw unknownTables(file);
    throw new Failure(
      cause.includes("locked")
        ? `${subject} is locked by another program (try again when that is done)`
        : `${subject} cannot be read: ${cause} (see that OpenCode itself can open it)`,
    );
  }
}
