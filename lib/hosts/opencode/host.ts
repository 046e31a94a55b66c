import type { Host } from "../host.ts";
import { format } from "./format.ts";
import { opencodeHome } from "./home.ts";
import { hooks } from "./hooks.ts";
import { sessions } from "./sessions.ts";

/** OpenCode 1 and 2, which share a command, folders and a database, but neither tables nor plugin API. */
export const opencode: Host = {
  name: "opencode",
  title: "OpenCode",
  home: opencodeHome,
  format,
  sessions,
  hooks,
  setup: async () => (await import("./setup.ts")).setup,
  launcher: async () => (await import("./launcher.ts")).launcher,
};
