import type { Point, PointFacts } from "../hosts/hooks.ts";
import type { Usage } from "../model/entry.ts";
import type { Handoff } from "../model/handoff.ts";
import { asNumber, asRow, asText, type Row } from "../model/json.ts";
import type { Settings } from "../model/settings.ts";
import { Flag } from "../store/flags.ts";
import type { Span } from "../sys/chunks.ts";
import { roughly } from "../text/measure.ts";
import type { Session } from "./locate.ts";

/** Where a session will be warned, and where its host will compact it, in tokens. */
export interface Limits {
  threshold: number;
  point: number;
  /** False if the host's own compaction is turned off. `point` is then where the context is full. */
  automatic: boolean;
}

/** What a host has made known about a running session. */
export interface Told {
  point?: Point;
  launch?: Row;
}

type Source = Pick<Session, "host" | "path">;

const HIGHEST_THRESHOLD = 450_000;
const THRESHOLD_SHARE = 0.8;
const LARGE_CONTEXT = 150_000;
const SEEK_MS = 500;
const HINTS = "gauge";
const TOLD = "told";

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
export function pointFactsOf({ tokens, model, window, compactions, trend }: Handoff): PointFacts {
  const latest = compactions.findLast(({ trigger }) => trigger === "auto");
  const own = latest?.model === model ? latest : undefined;
  // A host's figure for a compaction may be false, so only a reply's own usage is proof of a large window.
  const reached = own && trend.points[Math.floor((own.sample - 1) / trend.stride)] || 0;
  // One step does not double a large context: such a figure has counted it twice.
  const isDoubled = reached >= LARGE_CONTEXT && (own?.tokens_before ?? 0) > 1.8 * reached;
  return {
    tokens: Math.max(tokens ?? 0, reached),
    model: model ?? undefined,
    window: window ?? undefined,
    observed: isDoubled ? undefined : own?.tokens_before ?? undefined,
  };
}

/** Keeps what the prompt hook needs to know but cannot afford to read: it opens no handoff. */
export function saveHints({ key, project }: Session, { model, window, observed }: PointFacts): void {
  const flag = new Flag<PointFacts>(key, HINTS);
  const earlier = flag.get() ?? {};
  const hints = {
    model,
    window: window ?? (earlier.model === model ? earlier.window : undefined),
    observed,
    project,
  };
  if ((hints.window || observed || earlier.model) && JSON.stringify(hints) !== JSON.stringify(earlier)) {
    flag.set(hints);
  }
}

/** Keeps what the host has told, in the place of what it told before. */
export function saveTold({ key }: Session, told: Told): void {
  const flag = new Flag<Told>(key, TOLD);
  if (told.point || told.launch) flag.set(told);
  else flag.clear();
}

/** Keeps the options that the host was started with. */
export async function noteLaunch(session: Session): Promise<void> {
  saveTold(session, { launch: await session.host.hooks.launch?.() });
}

/** What the host has told about a session. */
export function toldOf({ key, cached }: Session): Told {
  const { point, launch } = cached && new Flag<Row>(key, TOLD).get() || {};
  const fullAt = asNumber(asRow(point).fullAt);
  return {
    point: asNumber(point) > 0 ? asNumber(point) : fullAt > 0 ? { fullAt } : undefined,
    launch: asRow(launch),
  };
}

/** The facts, filled in from the hints. A window and a past compaction hold only for the same model. */
function withHints({ key, cached, project }: Session, facts: PointFacts): PointFacts {
  const hints = cached && new Flag<PointFacts>(key, HINTS).get() || {};
  const own = facts.model && hints.model && hints.model !== facts.model ? {} : hints;
  return {
    ...facts,
    window: facts.window ?? (asNumber(own.window) || undefined),
    observed: facts.observed ?? (asNumber(own.observed) || undefined),
    project: project || asText(hints.project) || facts.project,
  };
}

const tokensAt = (point: Point): number => typeof point === "number" ? point : point.fullAt;

/** A session's warning threshold and compaction point. The host's own word wins over our reckoning. */
export async function limitsOf(session: Session, facts: PointFacts, settings: Settings): Promise<Limits> {
  const { point: told, launch } = toldOf(session);
  const found = told ?? await session.host.hooks.compactionPoint({ ...withHints(session, facts), launch });
  const point = tokensAt(found);
  return {
    point,
    automatic: typeof found === "number",
    threshold: settings.warn_tokens ?? Math.min(HIGHEST_THRESHOLD, Math.floor(point * THRESHOLD_SHARE)),
  };
}

const factsIn = (handoff: Handoff): PointFacts => ({
  ...pointFactsOf(handoff),
  project: handoff.cwd ?? undefined,
});

/** The limits of a session whose handoff is at hand. */
export function limitsFor(session: Session, handoff: Handoff, settings: Settings): Promise<Limits> {
  return limitsOf(session, factsIn(handoff), settings);
}

/**
 * The point of which the brief and the gate get their shares. A repository must not be able to starve them,
 * so its settings do not count, nor what would carry them in: the host's report, and a past compaction.
 */
export async function budgetPoint(session: Session, handoff: Handoff): Promise<number> {
  const facts = { ...withHints(session, factsIn(handoff)), launch: toldOf(session).launch };
  return tokensAt(
    await session.host.hooks.compactionPoint({ ...facts, observed: undefined, withoutProject: true }),
  );
}

/** What the host will do as the context fills, in words that follow its name. */
export function fateOf({ point, automatic }: Limits): string {
  return `${automatic ? "compacts" : "does not compact by itself, and stops"} near ${roughly(point)}`;
}
