import { join } from "node:path";
import { readText } from "../../sys/files.ts";
import { claudeHome } from "./home.ts";
import { asNumber, asRow, asText, type Row } from "../../model/json.ts";
import { commonAnswer, commonEvent, impendingIn, requestFor } from "../command_hooks.ts";
import type { HookEvent, Hooks } from "../hooks.ts";
import { modHandover } from "./mod.ts";
import { compactionPoint } from "./point.ts";

/** The event name that our mod gives its payload. */
const MOD = "session.compact";

function windowIn(payload: Row): number | undefined {
  return asNumber(asRow(payload.context_window).context_window_size) || undefined;
}

function eventOf(payload: Row): HookEvent | undefined {
  if (payload.hook_event_name === "Stop") return { kind: "rest", window: windowIn(payload) };
  if (payload.hook_event_name !== MOD) return commonEvent(payload);
  const early = payload.trigger === "precompute";
  return { kind: "handover", early, handover: modHandover(payload.messages), ...impendingIn(payload) };
}

/** Claude Code's command hooks, and its `session.compact` mod. */
export const hooks: Hooks = {
  requestOf: (payload) => requestFor(payload, eventOf(payload)),
  answer(outcome, request) {
    const { refusal, replacement, steering } = outcome;
    if (refusal) return request.name === MOD ? { skip: refusal } : { decision: "block", reason: refusal };
    return replacement ? { messages: replacement } : steering ?? commonAnswer(outcome, request);
  },
  statusOf: (payload) => ({
    sessionId: asText(payload.session_id),
    transcript: asText(payload.transcript_path),
    window: windowIn(payload),
  }),
  // Before 2.1.139.
  mayDropArguments: true,
  allowsOwnRecall: () => readText(join(claudeHome(), "settings.json"))?.includes(" recall --own *)") === true,
  restoresPlan: true,
  skillSigil: "/",
  steerable: true,
  delivery: { parts: 3, partSize: 10_000 },
  // About 100 ms on 2.1.358.
  lagMs: 250,
  patienceMs: 45_000,
  restoresLate: false,
  compactionPoint,
};
