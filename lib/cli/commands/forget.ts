import { Failure } from "../../model/failure.ts";
import { locate, sessionIdFrom } from "../../session/locate.ts";
import { forgetAll, forgetSession } from "../../store/cleanup.ts";
import { fileKey } from "../../store/paths.ts";
import { print } from "../../sys/stdio.ts";
import { counted } from "../../text/measure.ts";
import { oneLine } from "../../text/plain.ts";
import { named, type Naming } from "../open_session.ts";

/** Deletes what is stored of one session, or of all. The hosts' transcripts stay. */
export async function forget(given: Naming & { all?: boolean }): Promise<void> {
  if (given.all) return print(`Forgot ${counted(forgetAll(), "session")}.`);
  const options = await named(given);
  const id = options.transcript === undefined ? await sessionIdFrom(options) : (await locate(options)).id;
  if (forgetSession({ id, key: await fileKey(id) })) return print(`Forgot ${oneLine(id)}.`);
  await locate(options).catch(() => {
    throw new Failure(`no session '${id}', and nothing stored of it (try: prep-compact sessions)`);
  });
  print(`Nothing was stored of ${oneLine(id)}.`);
}
