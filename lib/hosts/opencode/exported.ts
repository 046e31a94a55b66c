import { Failure } from "../../model/failure.ts";
import { asRow, isRow, jsonText, parseRow } from "../../model/json.ts";
import { bytesAt } from "../../sys/chunks.ts";
import { reachableStat, readText } from "../../sys/files.ts";
import type { Transcript } from "./storage.ts";

/** `{ "info": {`, after a line such as `Exporting session: ses_3f2a` if standard error was kept too */
const OPENING = /^[^{]*\{\s*"(?:info|messages)"\s*:/;
const HEAD = { start: 0, end: 256 };

let latest: { stamp: string; transcript: Transcript } | undefined;

/** The session in a file that `opencode export` has printed; undefined if the file is something else. */
export function exportedAt(path: string): Transcript | undefined {
  const stat = reachableStat(path);
  if (!stat?.isFile()) return undefined;
  // It is one JSON value, and a command reads it several times.
  const stamp = [path, stat.size, stat.mtimeMs].join();
  if (latest?.stamp === stamp) return latest.transcript;
  const head = bytesAt(path, HEAD).toString("utf8");
  if (head.startsWith("SQLite format 3")) {
    throw new Failure(`'${path}' is a database, and not one session of it (try: prep-compact sessions)`);
  }
  if (!OPENING.test(head)) return undefined;
  const { info, messages } = parseRow(readText(path)?.replace(/^[^{]*/, "") ?? "") ?? {};
  if (!isRow(info) || !Array.isArray(messages)) {
    throw new Failure(
      `'${path}' is not a whole export of OpenCode (export it again, into a file and not a pipe)`,
    );
  }
  const reverted = messages.map(asRow).findIndex((message) =>
    info.revert && (message.id ?? asRow(message.info).id) === asRow(info.revert).messageID
  );
  const transcript: Transcript = {
    info,
    length: reverted === -1 ? messages.length : reverted,
    *lines({ first, backward }) {
      for (let at = first; at >= 0 && at < messages.length; at += backward ? -1 : 1) {
        yield jsonText(messages[at]);
      }
    },
  };
  latest = { stamp, transcript };
  return transcript;
}
