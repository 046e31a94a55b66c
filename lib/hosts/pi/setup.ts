import { readVersion } from "../../wiring/read_version.ts";
import { SKILL_PATH, skillFor } from "../../wiring/skill.ts";
import { pluginSetup } from "../plugin_setup.ts";
import type { Setup } from "../setup.ts";
import source from "./extension.js" with { type: "text" };
import { piHome } from "./home.ts";

/** pi's set-up: our extension and the skill. */
export const setup: Setup = pluginSetup({
  name: "pi",
  home: piHome,
  path: "extensions/prep-compact.js",
  source,
  others: (binary) => ({ [SKILL_PATH]: skillFor(binary) }),
  version: () => readVersion("pi"),
  testedFrom: "1.12.0",
  reach: () => "the provider can replace the history with one summary and the latest messages",
});
