import { asText } from "../../model/json.ts";
import { commonAnswer, commonEvent, requestFor } from "../command_hooks.ts";
import type { Hooks } from "../hooks.ts";
import { compactionPoint, compactsRemotely, resetsContext } from "./config.ts";
import { metaOf } from "./sessions.ts";

/** Codex's command hooks. */
export const hooks: Hooks = {
  requestOf: (payload) => requestFor(payload, commonEvent(payload)),
  answer(outcome, request) {
    const { refusal } = outcome;
    return refusal
      ? { continue: false, stopReason: refusal, systemMessage: refusal }
      : commonAnswer(outcome, request);
  },
  skillSigil: "$",
  steerable: false,
  delivery: { parts: 1, partSize: Infinity },
  lagMs: 0,
  // A longer limit would cost users their trust in the hook, and two hooks have caught up before this one.
  patienceMs: 7000,
  restoresLate: true,
  async nextCompaction(transcript) {
    const resets = await resetsContext();
    const remote = !resets && await compactsRemotely(asText((await metaOf(transcript)).model_provider));
    return { resets, path: remote ? "remote_v2" : "local" };
  },
  compactionPoint,
};
