import type { HookEvent } from "../hosts/hooks.ts";
import type { Settings } from "../model/settings.ts";
import type { Session } from "../session/locate.ts";
import { Flag } from "../store/flags.ts";
import { pluginFolder } from "../store/paths.ts";
import { logFault } from "../store/trace.ts";
import { sleep } from "../sys/sleep.ts";
import { shortHash } from "../text/hash.ts";

/** What every handler gets besides its event. */
export interface HookContext {
  session: Session;
  settings: Settings;
  /** Which part of a brief this hook delivers, from 1. */
  part: number;
  /** It was started with no arguments, so no other hook delivers another part. */
  alone: boolean;
}

/** The event of one kind. */
export type EventOf<Kind> = Extract<HookEvent, { kind: Kind }>;

/** The size of a text that every host takes whole from any one hook. */
export const ONE_HOOK = { parts: 1, partSize: 9900, characters: 9900, bytes: 9900 };

const PATIENCE_MS = 600;
const CLAIM_MS = 600_000;

/** When a hook of an ordinary turn must stop reading, to leave the user waiting under a second. */
export function turnDeadline(): number {
  return Date.now() + PATIENCE_MS;
}

/** When a hook of a compaction must stop reading. The host's own part of it takes a minute. */
export function compactionDeadline({ host }: Session): number {
  return Date.now() + host.hooks.patienceMs;
}

/** Waits until the transcript shows what happened `age` milliseconds ago. */
export function awaitLag({ host }: Session, age = 0): Promise<void> {
  return sleep(host.hooks.lagMs - Math.max(0, age));
}

/** Set while the user has been warned, with the transcript's size when that was last seen to hold. */
export function warnedFlag({ key }: Session): Flag<{ size: number }> {
  return new Flag(key, "warned");
}

/** Set when a prompt has pins in it, which the transcript may not show yet. */
export function pinnedFlag({ key }: Session): Flag<object> {
  return new Flag(key, "pinned");
}

/** What the user types to run our skill. */
export function skillCommand({ host }: Session): string {
  return `${host.hooks.skillSigil}${pluginFolder() ? "prep-compact:" : ""}prep-compact`;
}

/** Runs bookkeeping whose failure, on a full disk say, must not cost the hook its answer. */
export async function aside<T>(
  during: string,
  { session }: HookContext,
  work: () => T,
): Promise<Awaited<T> | undefined> {
  try {
    return await work();
  } catch (error) {
    logFault(error, { during, session: session.key });
  }
}

/**
 * Whether this registration of our hooks is the one to do something. Installed both as a plugin and in
 * the settings, every hook fires twice: the first to ask wins, and wins again if it asks again.
 */
export function claim({ session }: HookContext, what: string): boolean {
  const flag = new Flag<{ route: string }>(session.key, `claim-${shortHash(what)}`);
  const route = `${pluginFolder() ? "plugin" : "settings"} ${process.execPath}`;
  // With no store to agree in, twice is better than never.
  if (flag.setOnce({ route }) !== false) return true;
  const holder = flag.get();
  return !holder || holder.route === route || flag.age > CLAIM_MS;
}
