import { execFile } from "node:child_process";

const BINARY = "prep-compact";
const LIMITS = { timeout: 330_000, maxBuffer: 1 << 26, windowsHide: true };

/** The binary's hooks. Each resolves to its outcome, and any fault to an empty one: the host goes on as if alone. */
export function hooksOf(host, constants) {
  const briefs = new Map();
  const ask = (hook_event_name, payload) =>
    new Promise((resolve) => {
      const { stdin } = execFile(BINARY, ["hook", host], LIMITS, (_, stdout) => resolve(stdout));
      stdin.on("error", () => {}).end(JSON.stringify({ ...constants, ...payload, hook_event_name }));
    }).then(JSON.parse).catch(() => ({}));

  return {
    ask,
    /** The provider's ruling on a compaction, or if that leaves it to the host, the steering for its summary. */
    async rule(payload) {
      const ruling = await ask("Handover", payload);
      return ruling.replacement || ruling.refusal ? ruling : ask("PreCompact", payload);
    },
    /** The brief to follow a summary. The binary is asked once for each, and only then is there a notice. */
    async briefAfter(summary, payload) {
      const known = briefs.get(payload.session_id);
      if (known && known.summary === summary) return known;
      const outcome = await ask("Restore", payload);
      briefs.set(payload.session_id, { summary, context: outcome.context });
      return outcome;
    },
  };
}
