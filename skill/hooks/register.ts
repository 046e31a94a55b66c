import type { Register } from "claude-code";

/** Passes each compaction to the binary and its answer back. No answer leaves the compaction to the host. */
export const register: Register = (on) => {
  on("session.compact", async ($, event, next) => {
    if (event.agentId) return next(event);
    const binary = `${$.plugin.root}/bin/prep-compact`;
    const stdin = JSON.stringify({
      ...event,
      hook_event_name: "session.compact",
      session_id: await $.session.id(),
    });
    const { stdout } = await $.process.run([binary, "hook", "claude"], { stdin, timeoutMs: 330_000 });
    return stdout ? JSON.parse(stdout) : next(event);
  });
};
