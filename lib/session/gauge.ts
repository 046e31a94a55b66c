import type { PointFacts } from "../hosts/hooks.ts";
import type { Host } from "../hosts/host.ts";
import type { Usage } from "../model/entry.ts";
import type { Handoff } from "../model/handoff.ts";
import { asNumber } from "../model/json.ts";
import type { Settings } from "../model/settings.ts";
import { Flag } from "../store/flags.ts";
import type { Span } from "../sys/chunks.ts";
import type { Session } from "./locate.ts";

/** Where a session will be warned, and where its host will compact it, in tokens. */
export interface Limits {
  threshold: number;
  point: number;
}

type Source = Pick<Session, "host" | "path">;

const HIGHEST_THRESHOLD = 450_000;
const THRESHOLD_SHARE = 0.8;
const SEEK_MS = 500;
const HINTS = "gauge";

function* readingsBackward(
  { host, path }: Source,
  span: Span,
  marks: string[],
): Generator<Usage | "compacted"> {
  for (
    const row of host.sessions.storage.backward(path, { ...span, marks, deadline: Date.now() + SEEK_MS })
  ) {
    const reading = host.format.gaugeOf(row);
    if (reading) yield reading;
  }
}

/** The newest usage in a transcript of some size; undefined if there is none since the last compaction. */
export function seekUsage(session: Source, size: number): Usage | undefined {
  const [newest] = readingsBackward(
    session,
    { start: 0, end: size },
    Object.values(session.host.format.marks),
  );
  return newest === "compacted" ? undefined : newest;
}

/** Whether a span of a transcript holds a compaction. */
export function compactedWithin(session: Source, span: Span): boolean {
  for (const reading of readingsBackward(session, span, [session.host.format.marks.compaction])) {
    if (reading === "compacted") return true;
  }
  return false;
}

/** What a handoff says about its session's compaction point. */
export function pointFactsOf({ tokens, model, window, compactions }: Handoff): PointFacts {
  const latest = compactions.findLast(({ trigger }) => trigger === "auto");
  return {
    tokens: Math.max(tokens ?? 0, latest?.tokens_before ?? 0),
    model: model ?? undefined,
    window: window ?? undefined,
    observed: latest?.model === model ? latest?.tokens_before ?? undefined : undefined,
  };
}

/** Keeps what the prompt hook needs to know but cannot afford to read: it opens no handoff. */
export function saveHints({ key }: Session, { model, window, observed }: PointFacts): void {
  const flag = new Flag<PointFacts>(key, HINTS);
  const earlier = flag.get() ?? {};
  const hints = { model, window: window ?? (earlier.model === model ? earlier.window : undefined), observed };
  if ((hints.window || observed || earlier.model) && JSON.stringify(hints) !== JSON.stringify(earlier)) {
    flag.set(hints);
  }
}

/** The facts, filled in from the hints that were saved for the same model. */
export function withHints({ key, cached }: Session, facts: PointFacts): PointFacts {
  const hints = cached ? new Flag<PointFacts>(key, HINTS).get() : undefined;
  if (!hints || facts.model && hints.model && hints.model !== facts.model) return facts;
  return {
    ...facts,
    window: facts.window ?? (asNumber(hints.window) || undefined),
    observed: facts.observed ?? (asNumber(hints.observed) || undefined),
  };
}

/** A session's warning threshold and compaction point. */
export async function limitsOf(host: Host, facts: PointFacts, settings: Settings): Promise<Limits> {
  const point = await host.hooks.compactionPoint(facts);
  return {
    point,
    threshold: settings.warn_tokens ?? Math.min(HIGHEST_THRESHOLD, Math.floor(point * THRESHOLD_SHARE)),
  };
}

/** The limits of a session whose handoff is at hand. */
export function limitsFor(session: Session, handoff: Handoff, settings: Settings): Promise<Limits> {
  return limitsOf(session.host, withHints(session, pointFactsOf(handoff)), settings);
}
