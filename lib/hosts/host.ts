import type { Format } from "./format.ts";
import type { Hooks } from "./hooks.ts";
import type { Launcher } from "./launcher.ts";
import type { Sessions } from "./sessions.ts";
import type { Setup } from "./setup.ts";

/** A coding agent's program. All that is particular to it stands behind these parts, in its own folder. */
export interface Host {
  /** What commands, JSON and the store call it. */
  name: string;
  title: string;
  /** Its configuration folder. */
  home(): string;
  format: Format;
  sessions: Sessions;
  hooks: Hooks;
  /** These two are loaded on demand: no hook needs them. */
  setup(): Promise<Setup>;
  launcher(): Promise<Launcher>;
}
