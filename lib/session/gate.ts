import { basename } from "node:path";
import { heldBy } from "../brief/presence.ts";
import { proposeExtractive } from "../gate/extractive/propose.ts";
import type { Sources } from "../gate/extractive/tell_history.ts";
import { keysIn } from "../story/held.ts";
import { sizeOf, toItems } from "../gate/items.ts";
import { buildReceipt, outcomeOf } from "../gate/receipt.ts";
import { buildRequest, type Occasion } from "../gate/request.ts";
import { validate, type Verdict } from "../gate/validate.ts";
import type { Handover } from "../hosts/hooks.ts";
import type { Message } from "../model/entry.ts";
import { entriesIn } from "../record/live_history.ts";
import { requestsOf } from "../record/printed.ts";
import { groupKept, type Kept } from "../hosts/kept.ts";
import { messageOf } from "../model/failure.ts";
import type { GateRequest, Receipt } from "../model/gate.ts";
import type { Handoff, Request } from "../model/handoff.ts";
import type { Item } from "../model/item.ts";
import type { Provider, Settings } from "../model/settings.ts";
import { configFolder } from "../store/paths.ts";
import type { Ending } from "../sys/run_bounded.ts";
import { clipEnd } from "../text/clip.ts";
import { oneLine } from "../text/plain.ts";
import { scrubWithin } from "../text/redact.ts";
import { readSession } from "./read_session.ts";
import type { Reading } from "./update_record.ts";
import { budgetPoint } from "./gauge.ts";
import { historyAt } from "./history.ts";
import type { Session } from "./locate.ts";

/** The most that a provider may print. */
export const LARGEST_CANDIDATE = 4 * 1024 * 1024;

/** Whoever answers a request, and what follows if the answer is refused. */
export interface Proposer {
  name: string;
  onFailure: Provider["on_failure"];
  propose(request: GateRequest, sources: Sources): Promise<Ending>;
}

/** A session at the gate. */
export interface Case {
  session: Session;
  settings: Settings;
  reading: Reading;
  occasion: Occasion;
  handover?: Handover;
}

/** What the gate decided. */
export interface Ruling {
  request: GateRequest;
  verdict: Verdict;
  receipt: Receipt;
  messages: Message[];
  /** The new history in the host's units, and what it holds word for word. */
  replacement?: { kept: Kept[]; held: string[]; native?: unknown };
}

const REASONS = { failed: "provider_failed", timeout: "timeout", flood: "malformed_output" } as const;

/** The proposer that the settings name. */
export function proposerOf({ command, timeout_ms = 30_000, on_failure }: Provider): Proposer {
  return {
    name: command ? basename(command[0] ?? "") : "extractive",
    onFailure: on_failure,
    async propose(request, sources) {
      if (!command) return { end: "done", text: JSON.stringify(proposeExtractive(request, sources)) };
      const { runBounded } = await import("../sys/run_bounded.ts");
      // Not in the project's folder, where a relative path would run the repository's code.
      const bounds = { cwd: configFolder(), timeoutMs: timeout_ms, maxOutputBytes: LARGEST_CANDIDATE };
      return runBounded(command, { ...bounds, input: JSON.stringify(request) });
    },
  };
}

/** A session's history and the request that a provider would get for it. */
export async function prepare(
  { session, reading, occasion, handover }: Case,
): Promise<Pick<Ruling, "request" | "messages">> {
  const { handoff, unread } = reading;
  // With a gap in the reading, the last compaction that it knows may lie gigabytes back.
  const recorded = unread > 0 ? [] : (await historyAt(session, reading, "now")).messages;
  const messages = handover?.live(recorded) ?? recorded;
  const point = await budgetPoint(session, handoff);
  return {
    messages,
    request: buildRequest({ handoff, items: toItems(entriesIn({ messages })), point }, occasion),
  };
}

async function judge(
  gated: Case,
  proposer: Proposer,
  { request, messages }: Pick<Ruling, "request" | "messages">,
): Promise<Verdict> {
  const { end, text } = await proposer.propose(request, {
    entries: entriesIn({ messages }),
    handoff: gated.reading.handoff,
  }).catch((error): Ending => ({
    end: "failed",
    text: messageOf(error),
  }));
  if (end !== "done") return { decision: null, reason: REASONS[end], detail: text };
  const verdict = validate(text, request);
  // The host holds its live history still while it waits for us; a transcript may be written to.
  if (!verdict.replacement || gated.handover) return verdict;
  const { session, settings, reading } = gated;
  const now = await readSession(session, { settings, abridged: true });
  if (
    now.cursor.offset === reading.cursor.offset && now.cursor.seal?.digest === reading.cursor.seal?.digest
  ) return verdict;
  const { digest } = sizeOf(toItems(entriesIn(await historyAt(session, now, "now"))));
  if (digest === request.history_digest) return verdict;
  return {
    decision: "replace",
    reason: "stale_history",
    detail: "the session went on while the provider ran",
  };
}

/** The requests that a new history holds word for word, by id, and its other words, by key. */
export function heldIn(items: readonly Item[], handoff: Handoff): string[] {
  const textsOf = (...kinds: string[]): string =>
    items.map(({ kind, text, user_text }) => kinds.includes(kind) ? text : user_text).join("\n");
  const others = handoff.story.filter(({ who }) => who === "other").map(({ id, text }): Request => ({
    id,
    text,
    via: "answer",
  }));
  return [
    ...heldBy(textsOf("user", "summary"), [...requestsOf(handoff), ...others]),
    ...keysIn(textsOf("assistant", "summary"), handoff.cwd),
  ];
}

function replacementOf(
  items: readonly Item[],
  { request, messages }: Pick<Ruling, "request" | "messages">,
): Kept[] {
  const entries = new Map(entriesIn({ messages }).map((entry, index) => [request.items[index], entry]));
  return groupKept(items.map((item) => entries.get(item) ?? item.text ?? ""), messages);
}

/** Runs the gate. It writes nothing: applying the ruling and filing its receipt are the caller's. */
export async function runGate(gated: Case, proposer: Proposer | undefined): Promise<Ruling> {
  const started = Date.now();
  const { handoff } = gated.reading;
  const prepared = await prepare(gated);
  let verdict: Verdict = proposer ? await judge(gated, proposer, prepared) : { decision: null, reason: "ok" };
  let replacement: Ruling["replacement"];
  if (verdict.replacement) {
    const { items } = verdict.replacement;
    const kept = replacementOf(items, prepared);
    const expressed = await gated.handover?.express(kept, {
      ...prepared,
      handoff,
      restores: gated.settings.restore,
    });
    if (expressed && "reason" in expressed) verdict = { decision: verdict.decision, ...expressed };
    else replacement = { kept, held: heldIn(items, handoff), ...expressed };
  }
  const receipt = buildReceipt(prepared.request, {
    verdict,
    outcome: outcomeOf(verdict, proposer?.onFailure ?? "fallback"),
    provider: proposer?.name ?? null,
    ordinal: handoff.compactions.length,
    started,
    ended: Date.now(),
  });
  return { ...prepared, verdict, receipt, replacement };
}

/** Why a candidate was refused, in one safe line. */
export function explain({ receipt, verdict }: Ruling): string {
  const detail = clipEnd(oneLine(scrubWithin(verdict.detail ?? "", 1000)), 300);
  return `provider "${oneLine(receipt.provider ?? "")}": ${verdict.reason}${detail && ` (${detail})`}`;
}
