import { basename, resolve } from "node:path";
import process from "node:process";
import type { Host } from "../hosts/host.ts";
import { ALL_HOSTS, hostNamed } from "../hosts/hosts.ts";
import { Failure } from "../model/failure.ts";
import { storedSession } from "../store/handoffs.ts";
import { fileKey } from "../store/paths.ts";
import { probe, probeNamed } from "./probe.ts";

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
  session?: string;
  transcript?: string;
}

/** The session of a transcript, of which nothing is to be stored. */
export async function sessionAt(file: string): Promise<Session> {
  const path = resolve(file);
  const { host, id = basename(path).replace(/\.jsonl(?:\.zst)?$/, "") } = await probeNamed(path);
  return { host, id, key: await fileKey(id), path, cached: false };
}

/** The session with an id: as the store knows it, else by the names and then the heads of the hosts' files. */
export async function sessionNamed(id: string): Promise<Session> {
  const key = await fileKey(id);
  const stored = storedSession(key);
  const known = hostNamed(stored?.host);
  const session = (host: Host, path: string): Session => ({ host, id, key, path, cached: true });
  if (stored && known) {
    // A rewind or a move may leave the stored file behind and go on in a newer one.
    const found = known.sessions.find(id) ?? stored.path;
    const modified = (path: string): number => known.sessions.storage.extentOf(path)?.modified ?? -1;
    return session(known, modified(found) >= modified(stored.path) ? found : stored.path);
  }
  for (const host of ALL_HOSTS) {
    const path = host.sessions.find(id);
    if (!path) continue;
    if (!await probe(path, host)) await probeNamed(path);
    return session(host, path);
  }
  for (const host of ALL_HOSTS) {
    for (const path of (await import("./listing.ts")).transcriptsOf(host)) {
      if (
        host.sessions.storage.extentOf(path) && (await probe(path, host).catch(() => undefined))?.id === id
      ) {
        return session(host, path);
      }
    }
  }
  throw new Failure(`no session '${id}' (try: prep-compact sessions)`);
}

/** The id that the options or the agent's shell give. It is never guessed from the newest file. */
export function sessionIdFrom({ session }: SessionOptions): string {
  if (session === "") throw new Failure("--session is empty (try: prep-compact sessions)", 2);
  const variables = ALL_HOSTS.map(({ sessions }) => sessions.variable).filter((name) => process.env[name]);
  const [id, other] = session ? [session] : new Set(variables.map((name) => process.env[name]));
  if (!id) {
    throw new Failure(
      "which session? Give --session ID or --transcript FILE (try: prep-compact sessions)",
      2,
    );
  }
  // One host was started from the other's shell, and nothing says which is asking.
  if (other) throw new Failure(`both ${variables.join(" and ")} are set (choose one with --session ID)`, 2);
  return id;
}

/** The session that the user means. */
export function locate(options: SessionOptions): Promise<Session> {
  return options.transcript === undefined
    ? sessionNamed(sessionIdFrom(options))
    : sessionAt(options.transcript);
}
