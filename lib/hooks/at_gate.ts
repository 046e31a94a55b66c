import type { Occasion } from "../gate/request.ts";
import { messageOf } from "../model/failure.ts";
import { catchUp, type Reading } from "../session/catch_up.ts";
import { type Case, explain, proposerOf, type Ruling, runGate } from "../session/gate.ts";
import { fileReceipt, settleReceipt } from "../session/receipts.ts";
import { configPath } from "../store/paths.ts";
import { logFault } from "../store/trace.ts";
import { aside, type HookContext } from "./context.ts";

/** A hook's time to read before a provider rules: on part of a transcript it would rule wrongly. */
const GATE_PATIENCE_MS = 20_000;

/** For how long after the mod has ruled and left a compaction to the host, the next hook takes it for the same one. */
export const HANDOVER_MS = 5000;

/** Notes for the restoring hooks that a compaction is under way, and which requests its history will hold. */
export function stampCompaction(context: HookContext, held: string[] = []): Promise<void> {
  return aside("noting a compaction", context, () => {
    context.flags.set("compaction", { held });
    context.flags.clear("snapshot");
    context.flags.clear("warned");
  });
}

/** The record that a provider rules on. */
export function readForRuling({ session, settings }: HookContext): Promise<Reading> {
  return catchUp(session, { settings, deadline: Date.now() + GATE_PATIENCE_MS });
}

/** Runs the gate for a compaction that the host is about to make, and files its receipt. */
export async function rule(
  context: HookContext,
  { reading, occasion, live }: { reading: Reading; occasion: Occasion; live?: Case["live"] },
): Promise<Ruling> {
  const { session, settings } = context;
  await aside("logging a receipt", context, () => settleReceipt(session, reading.cursor));
  const ruling = await runGate(
    { session, settings, reading, occasion, live },
    settings.provider && proposerOf(settings.provider),
  );
  await aside("logging a receipt", context, () => fileReceipt(session, ruling.receipt, reading.cursor));
  const { outcome, reason } = ruling.receipt;
  // A fallback is silent, so `doctor` must be able to tell of it.
  if (outcome === "fallback" && reason !== "rejected") {
    logFault(`${reason}; the host compacted instead`, { during: "the provider", session: session.key });
  }
  return ruling;
}

/** What the user is told when `fail-closed` keeps the history as it is. */
export function refusalNotice(cause: Ruling | string): string {
  return `prep-compact left the history as it was: ${typeof cause === "string" ? cause : explain(cause)}. ` +
    `To go on, fix the provider or set "on_failure" to "fallback" in ${configPath()}, then compact again.`;
}

/** Logs a fault of our own at the gate. The policy holds for it too: under `fail-closed`, this is the notice. */
export function refusalAfter(error: unknown, { session, settings }: HookContext): string | undefined {
  logFault(error, { during: "the gate", session: session.key });
  return settings.provider?.on_failure === "fail-closed" ? refusalNotice(messageOf(error)) : undefined;
}
