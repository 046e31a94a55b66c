import type { Host } from "../host.ts";
import { format } from "./format.ts";
import { codexHome } from "./home.ts";
import { hooks } from "./hooks.ts";
import { sessions } from "./sessions.ts";

/** Codex. */
export const codex: Host = {
  name: "codex",
  title: "Codex",
  home: codexHome,
  format,
  sessions,
  hooks,
  setup: async () => (await import("./setup/setup.ts")).setup,
  launcher: async () => (await import("./launcher.ts")).launcher,
};
