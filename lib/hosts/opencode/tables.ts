import { Failure } from "../../model/failure.ts";
import { asNumber, asText, parseRow, type Row } from "../../model/json.ts";
import { query, unknownTables } from "./database.ts";
import type { Course, Transcript } from "./storage.ts";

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

/** Each version's table of messages, and the columns by which the host orders and indexes them. */
const MESSAGES = {
  session: { name: "message", key: ["time_created", "id"] },
  session_v2: { name: "session_message", key: ["seq"] },
};

const LARGEST_PAGE = 128;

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

/** A session's messages from one on. Each page starts at the key of the last, as an offset costs all rows before it. */
function* messagesFrom({ file, table, id }: Address, { first, backward }: Course): Iterable<Row> {
  const { name, key } = MESSAGES[table];
  const all = `SELECT * FROM ${name} WHERE session_id = ?`;
  const next = `${all} AND (${key}) ${backward ? "<" : ">"} (${key.map(() => "?")})
    ORDER BY ${key.map((column) => backward ? `${column} DESC` : column)} LIMIT ?`;
  let page = query(file, [`${all} ORDER BY ${key} LIMIT 1 OFFSET ?`, id, first]);
  for (let size = 4; page.length > 0; size = Math.min(2 * size, LARGEST_PAGE)) {
    yield* page;
    page = query(file, [next, id, ...key.map((column) => page.at(-1)![column] as string | number), size]);
  }
}

/** Version 1 keeps a message's parts in rows of their own. */
function* linesOf1(file: string, messages: Iterable<Row>): Iterable<string> {
  for (const { id, data } of messages) {
    const parts = query(file, ["SELECT data FROM part WHERE message_id = ? ORDER BY id", asText(id)]);
    yield `{"id":${JSON.stringify(id)},"info":${data},"parts":[${parts.map(({ data }) => data)}]}`;
  }
}

/** Version 2 keeps them in the message, and where it has the table for that, in rows that take their place. */
function* linesOf2(file: string, messages: Iterable<Row>): Iterable<string> {
  const mayHaveParts = tablesIn(file).includes("session_part");
  for (const { id, type, data } of messages) {
    const parts = mayHaveParts && type === "assistant"
      ? query(file, ["SELECT data FROM session_part WHERE message_id = ? ORDER BY ordinal", asText(id)])
      : [];
    const content = parts.length > 0 ? `"content":[${parts.map(({ data }) => data)}],` : "";
    yield `${asText(data).trimEnd().slice(0, -1)},${content}${JSON.stringify({ id, type }).slice(1)}`;
  }
}

/** How many messages a session has, or how many come before one of them. */
function countOf({ file, table, id }: Address, before: string): number {
  const { name, key } = MESSAGES[table];
  const all = `SELECT count(*) AS count FROM ${name} WHERE session_id = ?`;
  const named = `SELECT ${key} FROM ${name} WHERE id = ?`;
  const isThere = before && query(file, [named, before]).length > 0;
  return asNumber(
    query(file, isThere ? [`${all} AND (${key}) < (${named})`, id, before] : [all, id])[0]?.count,
  );
}

/** A session of a database, in the shape of its export; undefined if it is not there. */
export function transcriptAt(address: Address): Transcript | undefined {
  const { file, table, id } = address;
  const [session] = query(file, [`SELECT * FROM ${table} WHERE id = ?`, id]);
  if (!session) return undefined;
  const { parent_id: parentID, title, directory, path: subpath, time_created: created, revert } = session;
  const linesOf = table === "session" ? linesOf1 : linesOf2;
  return {
    info: { id, parentID, title, directory, subpath, time: { created } },
    length: countOf(address, asText(parseRow(asText(revert))?.messageID)),
    lines: (course) => course.first < 0 ? [] : linesOf(file, messagesFrom(address, course)),
  };
}
