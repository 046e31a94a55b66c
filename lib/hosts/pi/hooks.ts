import { asNumber, asRow, asText } from "../../model/json.ts";
import { guessWindow } from "../guess_window.ts";
import type { Hooks } from "../hooks.ts";
import { PLUGIN_HOOKS, pluginRequest } from "../plugin_hooks.ts";
import { piSettings } from "./settings.ts";

const RESERVE = 16_384;
const ASIDE =
  "(To the writer of the summary. This is no part of the conversation, and not the user's request.)";

/** What our extension asks, and is told. */
export const hooks: Hooks = {
  ...PLUGIN_HOOKS,
  requestOf: (payload) =>
    pluginRequest(
      { ...payload, prompt: asText(payload.prompt).replace(/^\/skill:/, "/") },
      (summary, [first]) => ({ summary, firstKeptEntryId: first?.native.at(-1)?.id ?? null }),
    ),
  // pi can be steered only by a message among those that it summarizes.
  answer: ({ steering, ...outcome }) =>
    PLUGIN_HOOKS.answer({ ...outcome, steering: steering && `${ASIDE}\n${steering}` }),
  skillSigil: "/skill:",
  compactionPoint(facts) {
    const { enabled, reserveTokens = RESERVE, modelOverrides } = asRow(piSettings().compaction);
    if (enabled === false) return { fullAt: guessWindow(facts) };
    const [, own] =
      Object.entries(asRow(modelOverrides)).find(([name]) => name.endsWith(`/${facts.model}`)) ?? [];
    return Math.max(1000, guessWindow(facts) - asNumber(asRow(own).reserveTokens ?? reserveTokens));
  },
};
