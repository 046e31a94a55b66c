import { Failure } from "../../model/failure.ts";
import { storedHeirs } from "../../session/heirs.ts";
import { locate, sessionIdFrom } from "../../session/locate.ts";
import { forgetAll, forgetSession } from "../../store/cleanup.ts";
import { fileKey } from "../../store/paths.ts";
import { print } from "../../sys/stdio.ts";
import { counted } from "../../text/measure.ts";
import { oneLine, shellWord } from "../../text/plain.ts";
import { named, type Naming } from "../open_session.ts";

/** Deletes what is stored of one session, or of all. The hosts' transcripts stay. */
export async function forget(given: Naming & { all?: boolean }): Promise<void> {
  if (given.all) return print(`Forgot ${counted(forgetAll(), "session")}.`);
  const options = await named(given);
  const id = options.transcript === undefined ? await sessionIdFrom(options) : (await locate(options)).id;
  const forgot = forgetSession({ id, key: await fileKey(id) });
  const heirs = storedHeirs(id);
  if (!forgot && heirs.length === 0) {
    await locate(options).catch(() => {
      throw new Failure(`no session '${id}', and nothing stored of it (try: prep-compact sessions)`);
    });
  }
  if (forgot) print(`Forgot ${oneLine(id)}.`);
  else {print(
      heirs.length > 0 ? `${oneLine(id)} has no record of its own.` : `Nothing was stored of ${oneLine(id)}.`,
    );}
  if (heirs.length === 0) return;
  print(
    `What it said is still stored with ${
      counted(heirs.length, "session")
    } that went on from it. To delete that too:`,
  );
  for (const heir of heirs) print(`  prep-compact forget ${shellWord(oneLine(heir))}`);
}
