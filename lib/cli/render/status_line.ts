import type { Handoff } from "../../model/handoff.ts";
import type { Limits } from "../../session/gauge.ts";
import { counted, roughly } from "../../text/measure.ts";
import { bar, paint } from "./paint.ts";

/** What `status` shows. */
export interface Status extends Limits {
  title: string;
  handoff: Handoff;
}

/** How full the context is, as a bar of a width. */
export function gaugeBar({ handoff: { tokens }, threshold, point }: Status, width: number): string {
  const [full, rest] = bar((tokens ?? 0) / point, width);
  return ((tokens ?? 0) >= threshold ? paint.yellow : paint.green)(full) + paint.dim(rest);
}

/** The one line of `status --line`. */
export function renderStatusLine(status: Status): string {
  const { handoff: { tokens, compactions, pins, todos }, threshold, point } = status;
  return [
    `${gaugeBar(status, 10)} ${tokens === null ? "?" : roughly(tokens)}/${roughly(point)}`,
    (tokens ?? 0) >= threshold && (status.automatic ? "compaction is near" : "nearly full"),
    compactions.length > 0 && counted(compactions.length, "compaction"),
    pins.length > 0 && counted(pins.length, "pin"),
    todos.length > 0 && counted(todos.length, "todo"),
  ].filter(Boolean).join(" · ");
}
