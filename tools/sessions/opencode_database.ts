import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import type { OpenCodeSession } from "./opencode.ts";
import type { Row } from "./session.ts";

const SESSION = "(id PRIMARY KEY, parent_id, title, directory, path, revert, time_created, time_updated)";
const TABLES = {
  1: [
    `session ${SESSION}`,
    "message (id, session_id, time_created, data)",
    "part (id, message_id, session_id, data)",
  ],
  2: [`session_v2 ${SESSION}`, "session_message (id, session_id, type, seq, data)"],
};
const INDEXES = {
  1: ["message (session_id, time_created, id)", "part (message_id, id)"],
  2: ["session_message (session_id, seq)"],
};

/** OpenCode's database under a home folder. */
export function databaseIn(home: string): string {
  return join(home, ".local/share/opencode/opencode.db");
}

/** Writes a session anew, into those of the host's tables and columns that we read. */
export function saveSession(file: string, { id, version, info, cwd, messages }: OpenCodeSession): void {
  mkdirSync(dirname(file), { recursive: true });
  const database = new DatabaseSync(file);
  const insert = (table: string, ...values: unknown[]): unknown =>
    database.prepare(`INSERT OR REPLACE INTO ${table} VALUES (${values.map(() => "?")})`)
      .run(
        ...values.map((value) => value instanceof Object ? JSON.stringify(value) : value as string ?? null),
      );
  database.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; BEGIN");
  for (const [index, table] of TABLES[version].entries()) {
    database.exec(`CREATE TABLE IF NOT EXISTS ${table}`);
    if (index > 0) database.prepare(`DELETE FROM ${table.split(" ")[0]} WHERE session_id = ?`).run(id);
  }
  for (const index of INDEXES[version]) {
    database.exec(`CREATE INDEX IF NOT EXISTS "${index}" ON ${index}`);
  }
  const table = version === 1 ? "session" : "session_v2";
  insert(
    table,
    id,
    info.parentID,
    info.title,
    cwd,
    info.subpath,
    info.revert,
    (info.time as Row).created,
    Date.now(),
  );
  for (const [seq, { info: own, parts, ...message }] of messages.entries()) {
    const { id: messageId, type, ...data } = own as Row ?? message;
    if (version === 2) insert("session_message", messageId, id, type, seq * 3, data);
    else insert("message", messageId, id, (data.time as Row).created, data);
    for (const [index, part] of (parts as Row[] ?? []).entries()) insert("part", index, messageId, id, part);
  }
  database.exec("COMMIT");
  database.close();
}
