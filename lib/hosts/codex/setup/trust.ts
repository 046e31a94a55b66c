import { realpathSync } from "node:fs";
import { join } from "node:path";
import { digestOf } from "../../../gate/items.ts";
import { asRow, isRow, type Row } from "../../../model/json.ts";
import { folderFrom } from "../../../sys/folders.ts";
import type { Note } from "../../../wiring/note.ts";
import { isBefore, type Version } from "../../../wiring/read_version.ts";
import type { Registration } from "../../../wiring/registrations.ts";
import { codexHome } from "../home.ts";
import { SINCE } from "./abilities.ts";

/** What trust is judged by. */
export interface TrustFacts {
  /** `hooks.state` of `config.toml`. */
  states: Row;
  version: Version;
}

/** What the user must do before Codex runs our hooks. We never do it for them. */
const TRUST_STEP =
  'start `codex`, and on its hook review screen choose "Trust all and continue" (or use /hooks)';

function sortedKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(sortedKeys);
  if (!isRow(value)) return value;
  return Object.fromEntries(Object.keys(value).sort().map((key) => [key, sortedKeys(value[key])]));
}

/** Works out the hash as Codex does, since asking the app-server would write to its folder and may use the network. */
function isTrusted(
  { event, group, index, matcher, handler }: Registration,
  { states, version }: TrustFacts,
): boolean {
  const name = event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
  // Codex resolves CODEX_HOME, but not a link at ~/.codex or at the file.
  const home = folderFrom("CODEX_HOME") ? realpathSync(codexHome()) : codexHome();
  const state = asRow(states[`${join(home, "hooks.json")}:${name}:${group}:${index}`]);
  const older = { ...handler, additionalContextLimit: undefined };
  const forms = !version.number ? [handler, older] : isBefore(version, SINCE.whole) ? [older] : [handler];
  const hashOf = (form: Row): string =>
    digestOf(sortedKeys({ event_name: name, matcher, hooks: [{ async: false, ...form }] }));
  return state.enabled !== false && forms.some((form) => hashOf(form) === state.trusted_hash);
}

/** Checks that Codex will run our hooks in `hooks.json`, or with none there, our plugin's. */
export function checkTrust(ours: readonly Registration[], facts: TrustFacts): Note {
  const untrusted = ours.filter((hook) => !isTrusted(hook, facts)).map(({ event }) => event);
  if (ours.length === 0 && !Object.keys(facts.states).some((key) => key.startsWith("prep-compact@"))) {
    untrusted.push("the plugin");
  }
  if (untrusted.length === 0) return { level: "ok", message: "hooks are trusted" };
  const message = `hooks are not trusted, so they do not run: ${untrusted.join(", ")}`;
  return { level: "warning", message, fix: TRUST_STEP };
}
