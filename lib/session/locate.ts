import { basename, resolve } from "node:path";
import type { Host } from "../hosts/host.ts";
import { ALL_HOSTS } from "../hosts/hosts.ts";
import { Failure } from "../model/failure.ts";
import { storedSession } from "../store/handoffs.ts";
import { fileKey } from "../store/paths.ts";
import { type Probe, probe, probeNamed } from "./probe.ts";

/** One session of one host. */
export interface Session {
  host: Host;
  id: string;
  /** The id as file names have it. */
  key: string;
  /** Its transcript. */
  path: string;
  /** The folder whose settings the host has loaded, if a payload has said. */
  project?: string;
  /** Whether its handoff is cached in the store. */
  cached: boolean;
  /** Whether the cache may be read but not written. */
  readOnly?: boolean;
}

/** How the user names a session. */
export interface SessionOptions {
  /** An id, or a beginning that only one has. */
  session?: string;
  transcript?: string;
}

/** The session of a transcript, of which nothing is to be stored. */
export async function sessionAt(file: string): Promise<Session> {
  const path = resolve(file);
  const { host, id = basename(path).replace(/\.jsonl(?:\.zst)?$/, "") } = await probeNamed(path);
  return { host, id, key: await fileKey(id), path, cached: false };
}

/** The ids in the heads of those transcripts whose paths pass a test. */
async function* headsOf(
  hosts: readonly Host[],
  test: (path: string) => boolean,
): AsyncGenerator<Probe & { path: string }> {
  for (const host of hosts) {
    for (const path of host.sessions.list().filter(test)) {
      const head = await probe(path, host).catch(() => undefined);
      if (head) yield { ...head, path };
    }
  }
}

/** The session with an id: as the store knows it, else by the names and then the heads of the hosts' files. */
export async function sessionNamed(id: string, hosts: readonly Host[] = ALL_HOSTS): Promise<Session> {
  const key = await fileKey(id);
  const stored = storedSession(key);
  const known = hosts.find(({ name }) => name === stored?.host);
  const session = (host: Host, path: string): Session => ({ host, id, key, path, cached: true });
  if (stored && known) {
    // A rewind or a move may leave the stored file behind and go on in a newer one.
    const found = known.sessions.find(id) ?? stored.path;
    const modified = (path: string): number => known.sessions.storage.extentOf(path)?.modified ?? -1;
    return session(known, modified(found) >= modified(stored.path) ? found : stored.path);
  }
  for (const host of hosts) {
    const path = host.sessions.find(id);
    if (!path) continue;
    if (!await probe(path, host)) await probeNamed(path);
    return session(host, path);
  }
  for await (const head of headsOf(hosts, () => true)) {
    if (head.id === id) return session(head.host, head.path);
  }
  throw new Failure(`no session '${id}' (try: prep-compact sessions)`);
}

/** Several sessions' ids begin with what the user gave. */
export class Ambiguity extends Failure {
  constructor(prefix: string, readonly ids: string[]) {
    super(`'${prefix}' begins the ids of ${ids.length} sessions (give more of one)`);
  }
}

/** Nothing says which session is meant. */
export class Unnamed extends Failure {
  constructor() {
    super("which session? Give --session ID, --last or --transcript FILE (try: prep-compact sessions)", 2);
  }
}

/** The id that begins with a text; the text itself if it is a whole id, or begins none. */
async function wholeId(text: string): Promise<string> {
  try {
    if (storedSession(await fileKey(text)) || ALL_HOSTS.some(({ sessions }) => sessions.find(text))) {
      return text;
    }
  } catch (error) {
    // Another store may have an id that begins so. If none has, looking the text up names the cause.
    if (!(error instanceof Failure)) throw error;
  }
  const ids = new Set((await import("../store/cleanup.ts")).storedKeys(text));
  // A transcript is nearly always named after its session, which spares opening the others.
  for (const named of [true, false]) {
    if (!named && ids.size > 0) break;
    for await (const { id, subagent } of headsOf(ALL_HOSTS, (path) => path.includes(text) === named)) {
      if (id?.startsWith(text) && !subagent) ids.add(id);
    }
  }
  if (ids.size > 1 && !ids.has(text)) throw new Ambiguity(text, [...ids].sort());
  return ids.size === 1 ? [...ids][0]! : text;
}

function variablesOf(hosts: readonly Host[]): string[] {
  return hosts.map(({ sessions }) => sessions.variable);
}

/** What the hosts' variables say. They `clash` if one host was started from another's shell: either may be asking. */
function namedByShell(): { hosts: Host[]; id?: string; clash?: string } {
  const hosts = ALL_HOSTS.filter(({ sessions }) => process.env[sessions.variable]);
  const [id, other] = new Set(variablesOf(hosts).map((name) => process.env[name]));
  return other ? { hosts, clash: `both ${variablesOf(hosts).join(" and ")} are set` } : { hosts, id };
}

/** The session whose agent runs us, by its host's variable alone. */
export function ownSession(): Promise<Session> {
  const { hosts, id, clash } = namedByShell();
  if (id) return sessionNamed(id, hosts);
  const cause = clash ?? `none of ${variablesOf(ALL_HOSTS).join(", ")} is set`;
  throw new Failure(`--own cannot tell the agent's session: ${cause} (give --session ID in its place)`, 2);
}

/** The id that the options or the agent's shell give. It is never guessed from the newest file. */
export async function sessionIdFrom({ session }: SessionOptions): Promise<string> {
  if (session === "") throw new Failure("the session's id is empty (try: prep-compact sessions)", 2);
  if (session) return await wholeId(session);
  const { id, clash } = namedByShell();
  if (clash) throw new Failure(`${clash} (choose one with --session ID)`, 2);
  if (!id) throw new Unnamed();
  return id;
}

/** The session that the user means. */
export async function locate(options: SessionOptions): Promise<Session> {
  return options.transcript === undefined
    ? sessionNamed(await sessionIdFrom(options))
    : sessionAt(options.transcript);
}
