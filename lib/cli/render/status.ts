import { inventory } from "../../brief/brief.ts";
import { fateOf } from "../../session/gauge.ts";
import { counted, roughly } from "../../text/measure.ts";
import { paint } from "./paint.ts";
import { gaugeBar, type Status } from "./status_line.ts";
import { columns, cut, wrap } from "./terminal.ts";

const PLOT_ROWS = 6;
const EIGHTHS = " ▁▂▃▄▅▆▇█";
const MARGIN = 7;

function plot({ handoff: { trend, compactions }, threshold, point }: Status, room: number): string[] {
  const { points, stride } = trend;
  if (points.length < 2) return [];
  const width = Math.min(room, points.length * 4);
  const heights = Array.from({ length: width }, (_, column) => {
    const start = Math.floor(column * points.length / width);
    return Math.max(
      ...points.slice(start, Math.max(start + 1, Math.floor((column + 1) * points.length / width))),
    );
  });
  const top = Math.max(point, ...heights);
  const rows = Array.from({ length: PLOT_ROWS }, (_, row) => {
    const floor = top * (PLOT_ROWS - 1 - row) / PLOT_ROWS;
    const blocks = heights.map((height) =>
      EIGHTHS[Math.min(8, Math.max(0, Math.ceil((height - floor) / top * PLOT_ROWS * 8)))]
    ).join("").trimEnd();
    const label = row === 0 ? roughly(top) : row === PLOT_ROWS / 2 ? roughly(top / 2) : "";
    return paint.dim(`${label.padStart(MARGIN - 2)} ${label ? "┤" : "│"}`) +
      (floor >= threshold ? paint.yellow : paint.cyan)(blocks);
  });
  const marks = new Set(
    compactions.map(({ sample }) => Math.min(width - 1, Math.floor(sample / stride * width / points.length))),
  );
  const axis = heights.map((_, column) => marks.has(column) ? paint.magenta("▲") : paint.dim("─")).join("");
  const legend = marks.size > 0
    ? `${paint.magenta("▲")} ${counted(compactions.length, "compaction")}`
    : "no compaction yet";
  return [...rows, paint.dim(`${"0".padStart(MARGIN - 2)} └`) + axis, " ".repeat(MARGIN) + legend, ""];
}

/** The report of `status`. */
export function renderStatus(status: Status): string {
  const { title, handoff, threshold, point } = status;
  const width = columns();
  const checks = handoff.checks.filter(({ status }, at, all) => status === "failed" || at >= all.length - 3);
  const lists: [string, string[]][] = [
    ["pin", handoff.pins.map(({ text }) => text)],
    ["open", handoff.waiting.map(({ kind, text }) => `${kind}: ${text}`)],
    ["todo", handoff.todos.map(({ text }) => text)],
    ["agent", handoff.agents.map(({ description }) => description)],
    ["check", checks.map(({ status, core }) => `${status}: ${core.replace(/^(?:env )?(?:\w+=\S* )+/, "")}`)],
  ];
  const { tokens } = handoff;
  const size = tokens === null
    ? "size unknown until the next reply"
    : `${roughly(tokens)} tokens, ${Math.round(100 * tokens / point)}%`;
  return [
    paint.bold(cut(`${title} session ${handoff.session_id}`, width)),
    paint.dim(cut([handoff.cwd, handoff.branch].filter(Boolean).join(" on "), width)),
    "",
    `${gaugeBar(status, 40)}  ${size}`,
    paint.dim(`warns at ${roughly(threshold)}, ${fateOf(status)}`),
    "",
    ...plot(status, width - MARGIN),
    ...wrap(`Tracked: ${inventory(handoff) || "nothing yet"}`, width),
    ...lists.flatMap(([label, texts]) =>
      texts.map((text) => `  ${paint.dim(label.padEnd(6))}${cut(text, width - 8)}`)
    ),
    ...handoff.skipped_lines > 0
      ? [`Skipped ${counted(handoff.skipped_lines, "broken line")} of the transcript`]
      : [],
  ].join("\n");
}
