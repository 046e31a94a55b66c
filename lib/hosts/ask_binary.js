import { execFile } from "node:child_process";

const BINARY = "prep-compact";
/** How many seconds an event may take: those that run a provider, one that reads a whole session, and any other. */
const SECONDS = { Handover: 330, PreCompact: 330, Restore: 60, other: 10 };
/** After a `Restore` that took this long and gave no whole answer, requests go out for a while without asking. */
const [SLOW_MS, PAUSE_MS] = [5000, 300_000];

/** The binary's hooks. Each resolves to its outcome, and any fault to one with no text: the host goes on as if alone. */
export function hooksOf(host, constants) {
  const briefs = new Map();
  const ask = (hook_event_name, payload) =>
    new Promise((resolve) => {
      const signal = AbortSignal.timeout(1000 * (SECONDS[hook_event_name] ?? SECONDS.other));
      const options = { signal, maxBuffer: 1 << 26, windowsHide: true };
      const { stdin } = execFile(BINARY, ["hook", host], options, (_, stdout) => resolve(stdout));
      stdin.on("error", () => {}).end(JSON.stringify({ ...constants, ...payload, hook_event_name }));
    }).then(JSON.parse).catch(() => ({ incomplete: true }));

  return {
    ask,
    /** The provider's ruling on a compaction, or if that leaves it to the host, the steering for its summary. */
    async rule(payload) {
      const ruling = await ask("Handover", payload);
      return ruling.replacement || ruling.refusal ? ruling : ask("PreCompact", payload);
    },
    /** The brief to follow a summary. The binary is asked until it has answered in full. */
    async briefAfter(summary, payload) {
      const [last, start] = [briefs.get(payload.session_id), Date.now()];
      const known = last?.summary === summary ? last : undefined;
      if (start < known?.until) return known;
      const { context = known?.context, notice, incomplete } = await ask("Restore", payload);
      const until = !incomplete ? Infinity : Date.now() - start > SLOW_MS ? Date.now() + PAUSE_MS : 0;
      briefs.set(payload.session_id, { summary, context, until });
      return { context, notice };
    },
  };
}
