import { asText, type Row } from "../../model/json.ts";
import { commonAnswer, commonEvent, requestFor } from "../command_hooks.ts";
import type { HookEvent, Hooks } from "../hooks.ts";
import { compactsRemotely, resetsContext } from "./config.ts";
import { compactionPoint, launchIn } from "./point.ts";
import { APPROVED_PLAN } from "./rows.ts";
import { metaOf } from "./sessions.ts";

function eventOf(payload: Row): HookEvent | undefined {
  const event = commonEvent(payload);
  const plan = event?.kind === "prompt" && APPROVED_PLAN.exec(event.text)?.[1];
  if (!plan) return event;
  return {
    ...event,
    planner: async () => (await import("./planner.ts")).plannerOf(plan, asText(payload.cwd)),
  };
}

/** Codex's command hooks. */
export const hooks: Hooks = {
  requestOf(payload) {
    const request = requestFor(payload, eventOf(payload));
    // The transcript in a subagent's payload is its own.
    return request?.event.kind === "subagent" ? { ...request, transcript: "" } : request;
  },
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
  async nextCompaction(transcript, launch) {
    const resets = await resetsContext(launch);
    const remote = !resets &&
      await compactsRemotely(asText((await metaOf(transcript)).model_provider), launch);
    return { resets, path: remote ? "remote_v2" : "local" };
  },
  launch: async () => launchIn(await (await import("../../sys/parent_arguments.ts")).parentArguments()),
  compactionPoint,
};
