import type { Host } from "../host.ts";
import { format } from "./format.ts";
import { piHome } from "./home.ts";
import { hooks } from "./hooks.ts";
import { sessions } from "./sessions.ts";

/** pi. */
export const pi: Host = {
  name: "pi",
  title: "pi",
  home: piHome,
  format,
  sessions,
  hooks,
  setup: async () => (await import("./setup.ts")).setup,
  launcher: async () => (await import("./launcher.ts")).launcher,
};
