import type { EngineInterface, Register } from "claude-code";

let reported = "";

/** Runs the binary as a hook, and returns what it prints. */
async function runHook($: EngineInterface, payload: object, timeoutMs: number): Promise<string> {
  const binary = `${$.plugin.root}/bin/prep-compact`;
  const stdin = JSON.stringify({ ...payload, session_id: await $.session.id() });
  return (await $.process.run([binary, "hook", "claude"], { stdin, timeoutMs })).stdout;
}

/** Tells the binary where the host will compact, whenever that has changed. */
async function reportPoint($: EngineInterface, { afterTurn }: { afterTurn: boolean }): Promise<void> {
  const { window, breakdown } = (await $.session.usage({ breakdown: "summary" })).context;
  // The host settles on a model's default only in that model's first turn.
  if (!breakdown || !afterTurn && breakdown.autocompactSource === "model-default") return;
  const point = {
    window,
    threshold: breakdown.autoCompactThreshold,
    enabled: breakdown.isAutoCompactEnabled,
  };
  const report = JSON.stringify([await $.session.id(), point]);
  if (report === reported) return;
  reported = report;
  await runHook($, { ...point, hook_event_name: "session.measure" }, 10_000);
}

/** Passes each compaction to the binary and its answer back. No answer leaves the compaction to the host. */
export const register: Register = (on) => {
  on("session.compact", async ($, event, next) => {
    if (event.agentId) return next(event);
    const answer = await runHook($, { ...event, hook_event_name: "session.compact" }, 330_000);
    return answer ? JSON.parse(answer) : next(event);
  });

  // Without a report, the binary works the point out from the settings.
  on("session.measure", async ($, event, next) => {
    if (event.changed.includes("context")) await reportPoint($, { afterTurn: true }).catch(() => {});
    return next(event);
  });

  on("command.run", async ($, event, next) => {
    const result = await next(event);
    await reportPoint($, { afterTurn: false }).catch(() => {});
    return result;
  });
};
