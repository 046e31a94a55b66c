import { isAbsolute } from "node:path";
import { HOSTS } from "../hosts/hosts.ts";
import { Failure } from "../model/failure.ts";
import { asText } from "../model/json.ts";
import { Flags } from "../store/flags.ts";
import { fileKey } from "../store/paths.ts";
import { loadSettings } from "../store/settings.ts";
import { logFault, markRun } from "../store/trace.ts";
import { print, readPayload } from "../sys/stdio.ts";
import { aside, type HookContext, type HookOutput } from "./context.ts";
import { onStop } from "./stop.ts";
import { onPrompt } from "./user_prompt_submit.ts";

type Handler = (context: HookContext) => Promise<HookOutput>;

// Those that run only at a compaction are loaded then.
const HANDLERS = new Map<string, Handler>([
  ["Stop", onStop],
  ["UserPromptSubmit", onPrompt],
  ["PreCompact", async (context) => (await import("./pre_compact.ts")).onPreCompact(context)],
  ["PostCompact", onStop],
  ["SessionStart", async (context) => (await import("./session_start.ts")).onSessionStart(context)],
  ["session.compact", async (context) => (await import("./session_compact.ts")).onSessionCompact(context)],
]);

/** Runs `hook HOST [--part N]`. Whatever goes wrong, it prints nothing invalid and leaves a trace for `doctor`. */
export async function runHook([name, ...options]: readonly string[]): Promise<void> {
  const trace = { during: `hook ${name}`, session: "" };
  try {
    if (name !== "claude" && name !== "codex") throw new Failure("the host must be claude or codex");
    const payload = await readPayload();
    const event = asText(payload.hook_event_name);
    const handler = HANDLERS.get(event);
    // A subagent's hooks carry its parent's session id, and must get nothing of the parent's.
    if (!handler || payload.agent_id || payload.agentId) return;
    trace.during += ` ${event}`;

    const id = asText(payload.session_id);
    if (!id) throw new Failure("the payload has no session_id");
    const key = trace.session = await fileKey(id);
    const path = asText(payload.transcript_path);
    const session = { host: HOSTS[name], id, key, path: isAbsolute(path) ? path : "", cached: true };
    const { settings } = await loadSettings();
    const context = {
      session,
      payload,
      settings,
      flags: new Flags(key),
      part: Number(/--part[ =](\d)/.exec(options.join(" "))?.[1] ?? 1),
    };
    await aside(trace.during, context, () => markRun(name, event));

    const output = await handler(context);
    if (output) print(typeof output === "string" ? output : JSON.stringify(output));
  } catch (error) {
    logFault(error, trace);
  }
}
