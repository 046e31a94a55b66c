import { isAbsolute } from "node:path";
import type { HookEvent, Outcome } from "../hosts/hooks.ts";
import { ALL_HOSTS, hostNamed } from "../hosts/hosts.ts";
import { Failure } from "../model/failure.ts";
import type { Row } from "../model/json.ts";
import { markInUse } from "../store/flags.ts";
import { fileKey } from "../store/paths.ts";
import { loadSettings } from "../store/settings.ts";
import { logFault, markRun } from "../store/trace.ts";
import { print, readPayload } from "../sys/stdio.ts";
import { aside, type HookContext } from "./context.ts";

// Each handler is loaded when its event comes.
async function handle(event: HookEvent, context: HookContext): Promise<Outcome | void> {
  switch (event.kind) {
    case "prompt":
      return (await import("./prompt.ts")).onPrompt(event, context);
    case "rest":
      return (await import("./rest.ts")).onRest(event, context);
    case "point":
      return (await import("../session/gauge.ts")).saveTold(context.session, { point: event.point });
    case "before_compaction":
      return (await import("./before_compaction.ts")).beforeCompaction(event, context);
    case "handover":
      return (await import("./handover.ts")).onHandover(event, context);
    case "request":
      return (await import("./request.ts")).onRequest(context);
    case "start":
      if (event.source !== "compact" && context.session.host.hooks.launch) {
        await aside(
          "reading the host's options",
          context,
          async () => (await import("../session/gauge.ts")).noteLaunch(context.session),
        );
      }
      return (await import("./start.ts")).onStart(event, context);
    case "clearing":
      return (await import("./clearing.ts")).onClearing(event, context);
    case "subagent":
      return (await import("./subagent.ts")).onSubagent(event, context);
  }
}

/**
 * Runs `hook HOST [--part N]`, or with `bare` the hook of a host that has dropped those arguments. Whatever
 * goes wrong, it prints nothing invalid and leaves a trace for `doctor`.
 */
export async function runHook([name, ...options]: readonly string[], bare?: Row): Promise<void> {
  const trace = { during: `hook ${name ?? "with no arguments"}`, session: "" };
  try {
    const host = bare ? ALL_HOSTS.find(({ hooks }) => hooks.mayDropArguments) : hostNamed(name);
    if (!host) throw new Failure(`the host must be one of: ${ALL_HOSTS.map(({ name }) => name).join(", ")}`);
    const request = host.hooks.requestOf(bare ?? await readPayload());
    if (!request) return;
    trace.during += ` ${request.name}`;

    const { sessionId: id, transcript, project } = request;
    const key = trace.session = await fileKey(id);
    const session = { host, id, key, project, path: isAbsolute(transcript) ? transcript : "", cached: true };
    const { settings } = await loadSettings();
    const part = Number(/--part[ =](\d)/.exec(options.join(" "))?.[1] ?? 1);
    const context = { session, settings, part, alone: bare !== undefined };
    await aside(trace.during, context, () => {
      markRun(host.name, request.name);
      markInUse(key);
    });
    if (!settings.user_quotes) {
      await aside(
        trace.during,
        context,
        async () => (await import("./keep_words_out.ts")).keepWordsOut(context),
      );
    }

    const output = host.hooks.answer(await handle(request.event, context) ?? {}, request);
    if (output) print(typeof output === "string" ? output : JSON.stringify(output));
  } catch (error) {
    logFault(error, trace);
  }
}
