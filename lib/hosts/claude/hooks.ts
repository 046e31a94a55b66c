import { join } from "node:path";
import { readText } from "../../sys/files.ts";
import { folderFrom } from "../../sys/folders.ts";
import { claudeHome } from "./home.ts";
import { asNumber, asRow, asText, type Row } from "../../model/json.ts";
import { commonAnswer, commonEvent, impendingIn, requestFor } from "../command_hooks.ts";
import type { HookEvent, Hooks } from "../hooks.ts";
import { modHandover } from "./mod.ts";
import { compactionPoint, reportedPoint } from "./point.ts";

/** The event name that our mod gives its payload. */
const MOD = "session.compact";

function windowIn(payload: Row): number | undefined {
  return asNumber(asRow(payload.context_window).context_window_size) || undefined;
}

/** Nothing but the host's process id ties the end of a cleared session to the start of the next. */
function clearingIn({ reason, transcript_path, prompt_id }: Row): HookEvent | undefined {
  const terminal = process.env.CLAUDE_PID;
  if (reason !== "clear" || !terminal) return undefined;
  return {
    kind: "clearing",
    terminal,
    async approvedAt() {
      const { lastProposal, proposesLast } = await import("./last_proposal.ts");
      if (!proposesLast(asText(transcript_path), prompt_id)) return undefined;
      const proposal = await lastProposal(asText(transcript_path));
      // A typed /clear is a prompt of its own, while an approval ends the turn that made the plan.
      return proposal?.turn === asText(prompt_id) ? proposal.end : undefined;
    },
  };
}

function eventOf(payload: Row): HookEvent | undefined {
  if (payload.hook_event_name === "Stop") return { kind: "rest", window: windowIn(payload) };
  if (payload.hook_event_name === "SessionEnd") return clearingIn(payload);
  if (payload.hook_event_name === "SessionStart" && payload.source === "clear") {
    return { kind: "start", source: "new", terminal: process.env.CLAUDE_PID };
  }
  if (payload.hook_event_name === "session.measure") return { kind: "point", point: reportedPoint(payload) };
  if (payload.hook_event_name !== MOD) return commonEvent(payload);
  const early = payload.trigger === "precompute";
  return { kind: "handover", early, handover: modHandover(payload.messages), ...impendingIn(payload) };
}

/** Claude Code's command hooks, and its `session.compact` mod. */
export const hooks: Hooks = {
  // A payload's `cwd` follows the agent's `cd`; the settings do not.
  requestOf: (payload) =>
    requestFor({ ...payload, cwd: folderFrom("CLAUDE_PROJECT_DIR") ?? payload.cwd }, eventOf(payload)),
  answer(outcome, request) {
    const { refusal, replacement, steering } = outcome;
    if (refusal) return request.name === MOD ? { skip: refusal } : { decision: "block", reason: refusal };
    return replacement ? { messages: replacement } : steering ?? commonAnswer(outcome, request);
  },
  statusOf: (payload) => ({
    sessionId: asText(payload.session_id),
    transcript: asText(payload.transcript_path),
    window: windowIn(payload),
    project: asText(asRow(payload.workspace).project_dir),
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
