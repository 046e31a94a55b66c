import type { Head } from "../hosts/format.ts";
import type { Host } from "../hosts/host.ts";
import { ALL_HOSTS, anyHost } from "../hosts/hosts.ts";
import type { Storage } from "../hosts/sessions.ts";
import { Failure } from "../model/failure.ts";
import { bytesAt } from "../sys/chunks.ts";
import { statOf } from "../sys/files.ts";

/** A transcript's host, and what its first rows say. */
export interface Probe extends Head {
  host: Host;
}

const PROBED_LINES = 200;
const UTF_16_MARKS = ["fffe", "feff"];

async function probeAs(path: string, [storage, hosts]: [Storage, Host[]]): Promise<Probe | undefined> {
  let found: Probe | undefined;
  let lines = 0;
  await storage.read(path, {
    wanted: (line) => !hosts.some(({ format }) => format.isBookkeeping(line)),
    onRow(row) {
      for (const host of hosts) {
        const head = found ? undefined : host.format.headOf(row, path);
        if (head) found = { host, ...head };
      }
      return found !== undefined || ++lines > PROBED_LINES;
    },
    onBroken: () => void lines++,
    shouldStop: () => lines > PROBED_LINES,
  });
  return found;
}

/** Reads the head of a transcript, of any host or of one. Returns undefined if no such rows are there. */
export async function probe(path: string, only?: Host): Promise<Probe | undefined> {
  for (const group of Map.groupBy(only ? [only] : ALL_HOSTS, ({ sessions }) => sessions.storage)) {
    const found = only || group[0].extentOf(path) ? await probeAs(path, group) : undefined;
    if (found) return found;
  }
}

/** Like `probe`, for a file that the user named: anything but a transcript is an error. */
export async function probeNamed(path: string): Promise<Probe> {
  const found = await probe(path);
  if (found) return found;
  for (const { sessions } of ALL_HOSTS) sessions.storage.demand?.(path);
  const stat = statOf(path);
  if (!stat) throw new Failure(`no file '${path}' (try: prep-compact sessions)`);
  if (!stat.isFile()) throw new Failure(`'${path}' is not a regular file (name a session's .jsonl file)`);
  if (UTF_16_MARKS.includes(bytesAt(path, { start: 0, end: 2 }).toString("hex"))) {
    throw new Failure(`'${path}' is in UTF-16, as Windows PowerShell's > writes it (save it as UTF-8)`);
  }
  const cause = stat.size === 0 ? "it is empty" : `it has no rows of ${anyHost()}`;
  throw new Failure(`'${path}' is not a transcript: ${cause} (try: prep-compact sessions)`);
}
