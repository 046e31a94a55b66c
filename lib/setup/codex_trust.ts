import { digestOf } from "../gate/items.ts";
import { codexConfig } from "../hosts/codex/config.ts";
import { asRow, isRow } from "../model/json.ts";
import type { Registration } from "./registrations.ts";

/** What the user must do before Codex runs our hooks. We never do it for them. */
export const TRUST_STEP =
  'start `codex`, and on its hook review screen choose "Trust all and continue" (or use /hooks)';

function sortedKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(sortedKeys);
  if (!isRow(value)) return value;
  return Object.fromEntries(Object.keys(value).sort().map((key) => [key, sortedKeys(value[key])]));
}

/**
 * The events whose hooks Codex will not run. It works out the hash as Codex 0.177 does, since asking
 * the app-server would write to Codex's folder and may use the network.
 */
export async function untrustedEvents(hooksPath: string, hooks: readonly Registration[]): Promise<string[]> {
  const states = asRow(asRow((await codexConfig("hooks")).hooks).state);
  return hooks.filter(({ event, group, index, matcher, handler }) => {
    const name = event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
    const state = asRow(states[`${hooksPath}:${name}:${group}:${index}`]);
    const hash = digestOf(sortedKeys({ event_name: name, matcher, hooks: [{ async: false, ...handler }] }));
    return state.trusted_hash !== hash || state.enabled === false;
  }).map(({ event }) => event);
}

/** Whether Codex holds any trust for our plugin's hooks. */
export async function pluginIsTrusted(): Promise<boolean> {
  return Object.keys(asRow(asRow((await codexConfig("hooks")).hooks).state)).some((key) =>
    key.startsWith("prep-compact@")
  );
}
