import { Failure } from "../../model/failure.ts";
import { asNumber, asText, parseRow, type Row } from "../../model/json.ts";
import { query, unknownTables } from "./database.ts";
import type { Transcript } from "./storage.ts";

/** A session in a database. Version 2 copies the sessions of version 1 to its own table, and leaves the old ones. */
export interface Address {
  file: string;
  table: "session" | "session_v2";
  id: string;
}

/** `parent` names the session whose subagent it is, if any. */
export interface Listed extends Address {
  parent: string;
}

/** `/home/dev/.local/share/opencode/opencode.db#session_v2/ses_3f2a` */
const PATH = /^(.+)#(session|session_v2)\/([\w-]+)$/;

const COLUMNS = {
  session: "message.data, message.time_created, part.data, part.message_id FROM message, part",
  session_v2: "data, type, seq FROM session_message",
};

/** What stands for a session in place of a file's path. */
export function pathOf({ file, table, id }: Address): string {
  return `${file}#${table}/${id}`;
}

/** The session that such a path names. */
export function addressIn(path: string): Address | undefined {
  const [, file, table, id = ""] = PATH.exec(path) ?? [];
  return file ? { file, table: table === "session" ? table : "session_v2", id } : undefined;
}

function tablesIn(file: string): string[] {
  return query(file, ["SELECT name FROM sqlite_master WHERE type = 'table'"]).map(({ name }) => asText(name));
}

/** The sessions of a database, or those with an id, least lately changed first. */
export function sessionsIn(file: string, only?: string): Listed[] {
  const all = tablesIn(file);
  if (all.length === 0) {
    throw new Failure(`OpenCode's database ${file} is empty (OpenCode fills it when it starts)`);
  }
  const names = all.filter((name) => /^session(?:_v\d+)?$/.test(name));
  const tables = (["session", "session_v2"] as const).filter((table) => names.includes(table));
  if (tables.length === 0 || tables.length < names.length) throw unknownTables(file);
  return tables.flatMap((table) => {
    // It fails here if a column has gone, where that can be told, and not later in each session.
    query(file, [`SELECT ${COLUMNS[table]} LIMIT 0`]);
    const sql = `SELECT id, parent_id, time_updated FROM ${table}`;
    return query(file, only ? [`${sql} WHERE id = ?`, only] : [sql]).map((row) => ({
      file,
      table,
      id: asText(row.id),
      parent: asText(row.parent_id),
      updated: asNumber(row.time_updated),
    }));
  }).sort((a, b) => a.updated - b.updated);
}

/** Version 1 keeps a message's parts in rows of their own. */
function linesOf1({ file, id }: Address, page: [number, number]): string[] {
  const sql = "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id LIMIT ? OFFSET ?";
  return query(file, [sql, id, ...page]).map(({ id, data }) => {
    const parts = query(file, ["SELECT data FROM part WHERE message_id = ? ORDER BY id", asText(id)]);
    return `{"id":${JSON.stringify(id)},"info":${data},"parts":[${parts.map(({ data }) => data)}]}`;
  });
}

/** Version 2 keeps them in the message, and where it has the table for that, in rows that take their place. */
function linesOf2({ file, id }: Address, page: [number, number]): string[] {
  const sql = "SELECT id, type, data FROM session_message WHERE session_id = ? ORDER BY seq LIMIT ? OFFSET ?";
  const mayHaveParts = tablesIn(file).includes("session_part");
  return query(file, [sql, id, ...page]).map(({ id, type, data }) => {
    const parts = mayHaveParts && type === "assistant"
      ? query(file, ["SELECT data FROM session_part WHERE message_id = ? ORDER BY ordinal", asText(id)])
      : [];
    const content = parts.length > 0 ? `"content":[${parts.map(({ data }) => data)}],` : "";
    return `${asText(data).trimEnd().slice(0, -1)},${content}${JSON.stringify({ id, type }).slice(1)}`;
  });
}

/** A session of a database, in the shape of its export; undefined if it is not there. */
export function transcriptAt(address: Address): Transcript | undefined {
  const { file, table, id } = address;
  const [session] = query(file, [`SELECT * FROM ${table} WHERE id = ?`, id]);
  if (!session) return undefined;
  const messages = table === "session" ? "message" : "session_message";
  const [{ count } = {} as Row] = query(file, [
    `SELECT count(*) AS count FROM ${messages} WHERE session_id = ?`,
    id,
  ]);
  const { parent_id: parentID, title, directory, path: subpath, time_created: created, revert } = session;
  const reverted = asText(parseRow(asText(revert))?.messageID);
  const order = table === "session" ? "time_created, id" : "seq";
  return {
    info: { id, parentID, title, directory, subpath, time: { created } },
    length: reverted
      ? query(file, [`SELECT id FROM ${messages} WHERE session_id = ? ORDER BY ${order}`, id])
        .reduce((least: number, row, index) => row.id === reverted ? index : least, asNumber(count))
      : asNumber(count),
    lines: ({ start, end }) => (table === "session" ? linesOf1 : linesOf2)(address, [end - start, start]),
  };
}
