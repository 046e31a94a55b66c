import { startThread } from "../hosts/codex/new_thread.ts";
import type { Kept } from "../hosts/kept.ts";
import { asRow, type Row } from "../model/json.ts";
import { Flags } from "../store/flags.ts";
import { fileKey } from "../store/paths.ts";
import { basesLength, type Reading } from "./catch_up.ts";
import type { Session } from "./locate.ts";
import { baseIdOf, probe, readChain } from "./transcript.ts";

/** Puts a new history into a new Codex thread that names the old one as its base. Returns the thread's id. */
export async function continueInNewThread(
  { id, path, cached }: Session,
  { reading: { cursor, handoff }, kept, held }: { reading: Reading; kept: Kept[]; held: string[] },
): Promise<string> {
  let context: Row = { cwd: handoff.cwd };
  await readChain({ path, bases: cursor.bases }, {
    wanted: (line) => line.includes('"turn_context"'),
    onRow: (row) => void (context = row.type === "turn_context" ? asRow(row.payload) : context),
  });
  const base = { id: baseIdOf(path, id), end: cursor.offset - basesLength(cursor) };
  const thread = await startThread(kept, {
    base,
    context,
    modelProvider: (await probe(path))?.modelProvider,
  });
  if (cached) new Flags(await fileKey(thread)).set("compaction", { held });
  return thread;
}
