import process from "node:process";
import type { Row } from "../model/json.ts";
import type { Settings } from "../model/settings.ts";
import type { Session } from "../session/locate.ts";
import type { Flags } from "../store/flags.ts";
import { pluginFolder } from "../store/paths.ts";
import { logFault } from "../store/trace.ts";
import { sleep } from "../sys/sleep.ts";

/** What every handler gets. */
export interface HookContext {
  session: Session;
  payload: Row;
  settings: Settings;
  flags: Flags;
  /** Which part of a brief this hook delivers, from 1. */
  part: number;
}

/** What a handler has for the host: JSON, plain text, or nothing. */
export type HookOutput = Row | string | undefined;

const PATIENCE_MS = 600;
const CLAIM_MS = 600_000;

/** When a hook that starts reading now must stop, to leave the user waiting under a second. */
export function deadline(): number {
  return Date.now() + PATIENCE_MS;
}

/** Waits until the transcript shows what happened `age` milliseconds ago. */
export function awaitLag({ host }: Session, age = 0): Promise<void> {
  return sleep(host.lagMs - Math.max(0, age));
}

/** Runs bookkeeping whose failure, on a full disk say, must not cost the hook its answer. */
export async function aside(during: string, { session }: HookContext, work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    logFault(error, { during, session: session.key });
  }
}

/**
 * Whether this registration of our hooks is the one to do something. Installed both as a plugin and in
 * the settings, every hook fires twice: the first to ask wins, and wins again if it asks again.
 */
export function claim({ flags }: HookContext, what: string): boolean {
  const name = `claim-${what}`;
  const route = `${pluginFolder() ? "plugin" : "settings"} ${process.execPath}`;
  try {
    if (flags.setOnce(name, { route })) return true;
    const holder = flags.get(name);
    return !holder || holder.route === route || flags.age(name) > CLAIM_MS;
  } catch {
    // With no store to agree in, twice is better than never.
    return true;
  }
}
