import { type Measurement, median } from "./measure.ts";

/** Measurements by the name of their case. */
export type Column = Map<string, Measurement>;

/** A figure beside its limit, if it has one. */
interface Figure {
  value: number;
  limit?: number;
  unit: string;
}

const number = (value: number): string => value.toFixed(value < 4 ? 2 : value < 100 ? 1 : 0);

/** A figure, and whether it meets its limit. */
export function judged({ value, limit, unit }: Figure): string {
  const text = `${number(value)}${unit}`;
  return limit === undefined ? text : value <= limit ? `${text} ✓` : `**${text} ✗**`;
}

function figuresOf({ ms, floor, node, loop, ripgrep, megabytes, cores, targets }: Measurement): Figure[] {
  return [
    { value: ms, limit: targets.ms, unit: " ms" },
    loop
      ? { value: ms / loop, limit: targets.loop, unit: "× loop" }
      : { value: ms / floor, limit: targets.floor, unit: "× floor" },
    ...node ? [{ value: ms / node, limit: targets.node, unit: "× node" }] : [],
    ...ripgrep ? [{ value: ms / ripgrep, unit: "× ripgrep" }] : [],
    ...cores ? [{ value: cores, unit: " cores" }] : [],
    ...megabytes ? [{ value: megabytes, limit: targets.megabytes, unit: " MB" }] : [],
  ];
}

function limitsOf(measurements: Measurement[]): string {
  const limits = measurements.flatMap(figuresOf)
    .flatMap(({ limit, unit }) => limit === undefined ? [] : [`${Number(limit.toFixed(2))}${unit}`]);
  return [...new Set(limits)].join(", ");
}

/** A Markdown table with a row for each case, and one for each yardstick's typical time. */
export function table(columns: ReadonlyMap<string, Column>): string {
  const all = [...columns.values()];
  const cases = [...new Set(all.flatMap((column) => [...column.keys()]))].map((name) => {
    const cells = all.map((column) => column.get(name));
    return [
      name,
      limitsOf(cells.filter((cell) => cell !== undefined)),
      ...cells.map((cell) => cell ? figuresOf(cell).map(judged).join(", ") : ""),
    ];
  });
  const yardsticks = (["floor", "node", "loop", "ripgrep"] as const).map((name) => {
    const cells = all.map((column) => {
      const value = median([...column.values()].flatMap((measurement) => measurement[name] ?? []));
      return value ? judged({ value, unit: " ms" }) : "";
    });
    return [`_${name}_`, "", ...cells];
  }).filter((row) => row.slice(2).some(Boolean));
  const head = ["Case", "At most", ...columns.keys()];
  return [head, head.map(() => "---"), ...yardsticks, ...cases].map((row) => `| ${row.join(" | ")} |`).join(
    "\n",
  );
}

/** How many of the targets in some columns were met. */
export function tally(columns: readonly Column[]): string {
  const met = columns.flatMap((column) => [...column.values()]).flatMap(figuresOf)
    .flatMap(({ value, limit }) => limit === undefined ? [] : [value <= limit]);
  return `${met.filter(Boolean).length} of ${met.length} targets for time and memory are met.`;
}
