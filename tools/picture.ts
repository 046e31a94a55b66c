import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { ROOT } from "./compile.ts";
import { playSample } from "./sessions/play_sample.ts";
import { ScratchHome } from "./sessions/scratch_home.ts";

const CELL = { width: 8.4, height: 19 };
const MARGIN = 20;
const INK = "#e6edf3";
const COLOURS: Record<number, string> = {
  31: "#ff7b72",
  32: "#56d364",
  33: "#e3b341",
  34: "#79c0ff",
  35: "#d2a8ff",
  36: "#56d4dd",
  90: "#8b949e",
};

interface Pen {
  fill: string;
  bold: boolean;
  dim: boolean;
}

const PLAIN: Pen = { fill: INK, bold: false, dim: false };

function penAfter(pen: Pen, code: number): Pen {
  if (code === 0) return PLAIN;
  if (code === 1) return { ...pen, bold: true };
  if (code === 2) return { ...pen, dim: true };
  if (code === 22) return { ...pen, bold: false, dim: false };
  return { ...pen, fill: COLOURS[code] ?? INK };
}

const round = (value: number): number => Number(value.toFixed(1));

/** Draws a run of text. Fonts leave gaps between block characters, so those become rectangles. */
function draw(run: string, pen: Pen, { column, row }: { column: number; row: number }): string {
  const x = round(MARGIN + column * CELL.width);
  const bottom = MARGIN + (row + 1) * CELL.height;
  const width = round(run.length * CELL.width);
  const shaded = run.startsWith("░");
  const paint = `fill="${pen.fill}"${shaded ? ' opacity=".12"' : pen.dim ? ' opacity=".6"' : ""}`;
  const eighths = shaded ? 8 : "▁▂▃▄▅▆▇█".indexOf(run[0]!) + 1;
  if (eighths > 0) {
    const height = round(CELL.height * eighths / 8);
    return `<rect x="${x}" y="${round(bottom - height)}" width="${width}" height="${height}" ${paint}/>`;
  }
  const text = run.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
  const weight = pen.bold ? ' font-weight="bold"' : "";
  return `<text x="${x}" y="${bottom - 5}" textLength="${width}" ${paint}${weight}>${text}</text>`;
}

function drawLine(line: string, row: number): string[] {
  const shapes: string[] = [];
  let pen = PLAIN;
  let column = 0;
  for (const piece of `[0m${line}`.split("\x1b")) {
    const [, codes = "", text = ""] = /^\[([\d;]*)m(.*)$/.exec(piece) ?? [];
    pen = codes.split(";").map(Number).reduce(penAfter, pen);
    for (const { 0: run, index } of text.matchAll(/([▁-█░])\1*|[^ ▁-█░]+(?: [^ ▁-█░]+)*/g)) {
      shapes.push(draw(run, pen, { column: column + index, row }));
    }
    column += text.length;
  }
  return shapes;
}

function terminalSvg(lines: string[]): string {
  const columns = Math.max(...lines.map((line) => stripVTControlCharacters(line).length));
  const width = Math.ceil(columns * CELL.width) + 2 * MARGIN;
  const height = lines.length * CELL.height + 2 * MARGIN;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img">`,
    "<title>prep-compact audit and status on the sample session</title>",
    '<rect width="100%" height="100%" rx="8" fill="#0d1117"/>',
    `<g font-family="Menlo, 'DejaVu Sans Mono', Consolas, monospace" font-size="14" shape-rendering="crispEdges">`,
    ...lines.flatMap(drawLine),
    "</g></svg>\n",
  ].join("\n");
}

using home = new ScratchHome();
const { id } = await playSample(home);
const screens: string[] = [];
for (const args of [["audit", "--all"], ["status", "--session", id]]) {
  const { stdout } = await home.run({ args, env: { FORCE_COLOR: "1" } });
  screens.push(`\x1b[32m$\x1b[0m \x1b[1mprep-compact ${args.join(" ")}\x1b[0m\n${stdout.trimEnd()}`);
}
mkdirSync(join(ROOT, "docs"), { recursive: true });
writeFileSync(join(ROOT, "docs/audit.svg"), terminalSvg(screens.join("\n\n").split("\n")));
console.error("Wrote docs/audit.svg");
