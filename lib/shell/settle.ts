import type { Step } from "./step.ts";
import type { Flow } from "./walk.ts";

/** What the output shows of a step. */
export interface Sign {
  ran?: boolean;
  /** How it ended, if it ran. */
  ok?: boolean;
  /** Whether the exit status before it was zero. */
  afterZero?: boolean;
}

/** What holds of a step on every path through the command line that fits the exit code and the signs. */
export interface Outcome {
  /** Undefined if it may or may not have run. */
  ran?: boolean;
  /** Undefined unless it surely ran and ended so. */
  ok?: boolean;
  /** Whether the line's exit code may be its failure. */
  blamed: boolean;
  /** Whether a change of directory before it may have failed or been skipped. */
  astray: boolean;
}

/** The outcome of each step. With `oneBlamed`, one of the blamed steps surely failed. */
export interface Settled {
  outcomes: Map<Step, Outcome>;
  oneBlamed: boolean;
}

/** Steps by their numbers: -1 is the start, and the number of steps is the end. Links only lead forward. */
interface Link {
  from: number;
  ok: boolean;
  to: number;
}

function linksOf({ steps, end }: Flow, exitCode: number | null, signs: Map<Step, Sign>): Link[] {
  const numbers = new Map(steps.map((step, at) => [step, at]));
  const entries = steps.map((step) => {
    const { afterZero } = signs.get(step) ?? {};
    return [...afterZero === false ? [] : step.after.zero, ...afterZero ? [] : step.after.nonzero];
  });
  // Without an exit code, the line may still be anywhere.
  const anywhere =
    () => [{ ok: true }, ...steps.flatMap((step) => [{ step, ok: true }, { step, ok: false }])];
  entries.push(exitCode === null ? anywhere() : exitCode ? end.nonzero : end.zero);
  let lastSeen = -1;
  return entries.flatMap((endings, to) => {
    const links = endings.filter(({ step, ok }) => !step || signs.get(step)?.ok !== !ok)
      .map(({ step, ok }) => ({ from: step ? numbers.get(step)! : -1, ok, to }))
      .filter(({ from }) => from >= lastSeen);
    if (signs.get(steps[to]!)?.ran) lastSeen = to;
    return links;
  });
}

function reachedBy(links: Link[]): Set<number> {
  const reached = new Set([-1]);
  for (const { from, to } of links) if (reached.has(from)) reached.add(to);
  return reached;
}

/** The links that lie on a path from the start to the end. */
function liveOf(links: Link[], end: number): Link[] {
  const reached = reachedBy(links);
  const leading = new Set([end]);
  return links.toReversed().filter(({ from, to }) =>
    reached.has(from) && leading.has(to) && leading.add(from)
  )
    .reverse();
}

/** Works out which steps ran and how they ended. Signs that contradict the exit code are all dropped. */
export function settle(
  flow: Flow,
  { exitCode, signs }: { exitCode: number | null; signs: Map<Step, Sign> },
): Settled {
  const { steps } = flow;
  const end = steps.length;
  let live = liveOf(linksOf(flow, exitCode, signs), end);
  if (!live.length) live = liveOf(linksOf(flow, exitCode, new Map()), end);
  if (!live.length) live = liveOf(linksOf(flow, null, new Map()), end);

  const leaving = Map.groupBy(live, ({ from }) => from);
  const reachedWithout = new Map([...new Set(steps.flatMap(({ via }) => via))].map((move) => {
    const at = steps.indexOf(move);
    return [move, reachedBy(live.filter(({ from, ok }) => from !== at || !ok))];
  }));
  const outcomes = new Map<Step, Outcome>();
  let furthest = 0;
  for (const [at, step] of steps.entries()) {
    for (const { to } of leaving.get(at - 1) ?? []) furthest = Math.max(furthest, to);
    const links = leaving.get(at) ?? [];
    const ran = !links.length ? false : furthest > at ? undefined : true;
    outcomes.set(step, {
      ran,
      ok: ran && links.every(({ ok }) => ok === links[0]!.ok) ? links[0]!.ok : undefined,
      blamed: !!exitCode && links.some(({ ok, to }) => !ok && to === end),
      astray: step.via.some((move) => reachedWithout.get(move)!.has(at)),
    });
  }
  return { outcomes, oneBlamed: !!exitCode && live.every(({ ok, to }) => to !== end || !ok) };
}
