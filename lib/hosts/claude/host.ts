import type { Host } from "../host.ts";
import { format } from "./format.ts";
import { claudeHome } from "./home.ts";
import { hooks } from "./hooks.ts";
import { sessions } from "./sessions.ts";

/** Claude Code. */
export const claude: Host = {
  name: "claude",
  title: "Claude Code",
  home: claudeHome,
  format,
  sessions,
  hooks,
  setup: async () => (await import("./setup/setup.ts")).setup,
  launcher: async () => (await import("./launcher.ts")).launcher,
};
