import { join } from "node:path";
import { asText, parseRows } from "../../model/json.ts";
import { readText } from "../../sys/files.ts";
import { codexHome } from "./home.ts";

let names: Map<unknown, string> | undefined;

/** A thread's name. Rollouts do not have it: each renaming adds a line to one file for all threads. */
export function titleOf({ id }: { id: string }): Promise<string | undefined> {
  names ??= new Map(
    parseRows(readText(join(codexHome(), "session_index.jsonl")) ?? "").map((
      row,
    ) => [row.id, asText(row.thread_name)]),
  );
  return Promise.resolve(names.get(id) || undefined);
}
