import { hostname } from "node:os";
import { linkFlag, type WaitingLink } from "../session/links.ts";
import type { Flag } from "../store/flags.ts";
import { shortHash } from "../text/hash.ts";
import { awaitLag, type EventOf, type HookContext } from "./context.ts";

/** The next session starts within a blink, and process ids are used again. */
const SAME_CLEARING_MS = 15_000;

/** Containers that share a home folder have the same process ids. */
function terminalFlag(terminal: string): Flag<WaitingLink> {
  return linkFlag(`terminal-${shortHash(hostname())}-${terminal.replace(/\W/g, "")}`);
}

/** When the user clears a session: leaves the link to it for the one that takes its place. */
export async function onClearing(
  { terminal, approvedAt }: EventOf<"clearing">,
  { session, session: { host, id, path }, settings }: HookContext,
): Promise<void> {
  const flag = terminalFlag(terminal);
  flag.clear();
  const { storage } = host.sessions;
  await awaitLag(session, Date.now() - (storage.extentOf(path)?.modified ?? 0));
  const size = storage.extentOf(path)?.size;
  if (!size) return;
  const end = await approvedAt();
  const link = { host: host.name, id, path, end: end ?? size };
  const inherits = end !== undefined && settings.restore;
  flag.set(inherits ? { link: { ...link, approved: new Date().toISOString() } } : { link, offered: true });
}

/** Moves the link that a terminal's last session has left to its new one. Several hooks ask at once. */
export function takeOver(terminal: string, { session }: HookContext): WaitingLink | undefined {
  const [left, own] = [terminalFlag(terminal), linkFlag(session.key)];
  const waiting = left.age < SAME_CLEARING_MS ? left.get() : undefined;
  if (waiting) own.set(waiting);
  left.clear();
  return waiting ?? own.get();
}
