import type { Outcome } from "../hosts/hooks.ts";
import { messageOf } from "../model/failure.ts";
import { CompactionState, type UnderWay } from "../session/compaction_state.ts";
import { type Case, explain, proposerOf, type Ruling, runGate } from "../session/gate.ts";
import { readSession } from "../session/read_session.ts";
import { fileReceipt, settleReceipt } from "../session/receipts.ts";
import { configPath } from "../store/paths.ts";
import { logFault } from "../store/trace.ts";
import { aside, type HookContext, warnedFlag } from "./context.ts";

/** A hook's time to read before a compaction. With the longest time of a provider, it stays within the hook's limit. */
const PATIENCE_MS = 20_000;

/** Notes that a compaction is under way. */
export function beginCompaction({ session }: HookContext, known?: UnderWay): void {
  new CompactionState(session).begin(known);
  warnedFlag(session).clear();
}

/** Runs the gate for a compaction that the host is about to make, and files its receipt. */
export async function rule(
  context: HookContext,
  asked: Pick<Case, "occasion" | "handover">,
): Promise<Ruling & { offset: number }> {
  const { session, settings } = context;
  const reading = await readSession(session, {
    settings,
    abridged: true,
    deadline: Date.now() + PATIENCE_MS,
  });
  await aside("logging a receipt", context, () => settleReceipt(session, reading));
  const ruling = await runGate(
    { session, settings, reading, ...asked },
    settings.provider && proposerOf(settings.provider),
  );
  await aside("logging a receipt", context, () => fileReceipt(session, ruling.receipt, reading.cursor));
  const { outcome, reason } = ruling.receipt;
  // A fallback is silent, so `doctor` must be able to tell of it.
  if (outcome === "fallback" && reason !== "rejected") {
    logFault(`${reason}; the host compacted instead`, { during: "the provider", session: session.key });
  }
  return { ...ruling, offset: reading.cursor.offset };
}

function refusalFor(cause: string): Outcome {
  return {
    refusal: `prep-compact left the history as it was: ${cause}. ` +
      `To go on, fix the provider or set "on_failure" to "fallback" in ${configPath()}, then compact again.`,
  };
}

/** The refusal that a ruling comes to, if `fail-closed` keeps the history as it is. */
export function refusalIn(ruling: Ruling): Outcome | undefined {
  return ruling.receipt.outcome === "unchanged" ? refusalFor(explain(ruling)) : undefined;
}

/** Logs a fault of our own at the gate. The policy holds for it too: under `fail-closed`, this is the refusal. */
export function refusalAfter(error: unknown, { session, settings }: HookContext): Outcome | undefined {
  logFault(error, { during: "the gate", session: session.key });
  return settings.provider?.on_failure === "fail-closed" ? refusalFor(messageOf(error)) : undefined;
}
