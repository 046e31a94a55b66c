import type { Handoff } from "../model/handoff.ts";

const MOST_POINTS = 256;

/** Adds one reading of the gauge. A full trend halves its resolution, so that it never grows past 256 points. */
export function addSample(trend: Handoff["trend"], tokens: number): void {
  if (trend.samples === MOST_POINTS * trend.stride) {
    trend.points = trend.points.flatMap((point, at, all) =>
      at % 2 ? [] : [Math.max(point, all[at + 1] ?? 0)]
    );
    trend.stride *= 2;
  }
  const at = Math.floor(trend.samples++ / trend.stride);
  trend.points[at] = Math.max(trend.points[at] ?? 0, tokens);
}
