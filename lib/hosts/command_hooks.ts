import { Failure } from "../model/failure.ts";
import { asText, type Row } from "../model/json.ts";
import type { HookEvent, HookRequest, Impending, Outcome } from "./hooks.ts";

// The protocol of command hooks, as far as the hosts that speak it agree.

/** The compaction that a payload announces. */
export function impendingIn(payload: Row): Impending {
  return {
    trigger: payload.trigger === "manual" || payload.trigger === "plugin" ? "manual" : "auto",
    instructions: asText(payload.custom_instructions ?? payload.instructions),
  };
}

/** The event of a payload. */
export function commonEvent(payload: Row): HookEvent | undefined {
  const occasion = asText(payload.prompt_id ?? payload.turn_id);
  const { source } = payload;
  switch (payload.hook_event_name) {
    case "UserPromptSubmit":
      return { kind: "prompt", text: asText(payload.prompt), occasion };
    case "Stop":
    case "PostCompact":
      return { kind: "rest" };
    case "PreCompact":
      return { kind: "before_compaction", occasion, ...impendingIn(payload) };
    case "SessionStart":
      return {
        kind: "start",
        source: source === "compact" ? source : source === "resume" || source === "fork" ? "resume" : "new",
      };
  }
}

/** The request for an event. A subagent's hooks carry its parent's session id, and may get only the pins. */
export function requestFor(payload: Row, own: HookEvent | undefined): HookRequest | undefined {
  const agent = asText(payload.agent_id ?? payload.agentId);
  const starts = payload.hook_event_name === "SubagentStart" ||
    own?.kind === "start" && own.source === "compact";
  const event: HookEvent | undefined = !agent ? own : starts ? { kind: "subagent", agent } : undefined;
  if (!event) return undefined;
  const sessionId = asText(payload.session_id);
  if (!sessionId) throw new Failure("the payload has no session_id");
  return {
    name: asText(payload.hook_event_name),
    sessionId,
    transcript: asText(payload.transcript_path),
    project: asText(payload.cwd),
    event,
  };
}

/** The output that carries an outcome's texts for the model and for the user. */
export function commonAnswer({ context, notice }: Outcome, { name }: HookRequest): Row | undefined {
  if (!context && !notice) return undefined;
  return {
    ...context && { hookSpecificOutput: { hookEventName: name, additionalContext: context } },
    ...notice && { systemMessage: notice },
  };
}
