import { existsSync, statSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { Command, InvalidArgumentError, Option } from "commander";
import { sum } from "../../lib/text/measure.ts";
import { BINARY, compile } from "../compile.ts";
import { ScratchHome } from "../sessions/scratch_home.ts";
import { type Case, HOME_CASES, RARE_WORDS, SESSION_CASES } from "./cases.ts";
import { measure, onPath, type Yardsticks } from "./measure.ts";
import { type Column, judged, table, tally } from "./report.ts";
import { type Extent, type Recipe, Workload } from "./workload.ts";

const HOSTS = { claude: "Claude Code", codex: "Codex" } as const;
const UNITS: Record<string, number> = { KB: 1e3, MB: 1e6, GB: 1e9 };
const DENO_BINARY = `${BINARY}-deno`;
const LARGEST_BINARY_MB = 50;
const SLOW_FROM_BYTES = 100e6;
const SLOW_RUNS = 3;

function parseSizes(list: string): [string, Extent][] {
  return list.split(",").map((size) => {
    const [, count, unit = "", prose] = /^([1-9]\d*)([KMG]B|requests)(?:(?<=B)(prose))?$/.exec(size) ?? [];
    if (!count) throw new InvalidArgumentError("Give sizes such as 100KB, 1GB, 20MBprose or 1000requests.");
    const scale = UNITS[unit];
    const extent = scale ? { bytes: Number(count) * scale, prose: !!prose } : { requests: Number(count) };
    return [`${count} ${unit}${prose ? " of prose" : ""}`, extent];
  });
}

function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(text);
}

/** How many sessions a home has, and how large they are on average. */
interface HomeSize {
  count: number;
  size: string;
  bytes: number;
}

function parseHomes(list: string): HomeSize[] {
  return list.split(",").map((home) => {
    const [, count, digits = "20", unit = "KB"] = /^([1-9]\d*)(?:x([1-9]\d*)([KMG]B))?$/.exec(home) ?? [];
    if (!count) throw new InvalidArgumentError("Give homes such as 5000 or 5000x1MB.");
    return { count: Number(count), size: `${digits} ${unit}`, bytes: Number(digits) * UNITS[unit]! };
  });
}

const HOMES = "84x1MB,5000x1MB";
const SIZES = "100KB,10MB,20MBprose,1000requests,1GB";
const options = new Command("deno task bench")
  .description("Times the built binary as whole processes, and prints Markdown tables.")
  .addOption(
    new Option("--sizes <list>", "the transcripts").argParser(parseSizes).default(parseSizes(SIZES), SIZES),
  )
  .addOption(new Option("--host <name>", "only this host").choices(Object.keys(HOSTS)))
  .option("--only <pattern>", "only the cases whose names match", (pattern) => new RegExp(pattern, "i"))
  .option("--runs <count>", "runs of each case", parseCount, 21)
  .addOption(
    new Option("--sessions <list>", "the homes that are listed, searched and audited").argParser(parseHomes)
      .default(parseHomes(HOMES), HOMES),
  )
  .option("--seed <text>", "makes other transcripts", "1")
  .parse()
  .opts<{
    sizes: [string, Extent][];
    host?: Recipe["host"];
    only?: RegExp;
    runs: number;
    sessions: HomeSize[];
    seed: string;
  }>();

const chosen = (cases: readonly Case[]) => cases.filter(({ name }) => options.only?.test(name) ?? true);

/** The case, and after it the same on the `deno compile` build, which has no targets. */
function variantsOf(timed: Case): Case[] {
  if (!timed.withDeno || !existsSync(DENO_BINARY)) return [timed];
  const prepare: Case["prepare"] = async (workload) => ({
    ...await timed.prepare(workload),
    program: DENO_BINARY,
  });
  return [timed, { name: `${timed.name}, deno compile`, prepare, slow: timed.slow }];
}

function compileYardsticks(folder: string): Yardsticks {
  const [floor, loop] = [join(folder, "empty"), join(folder, "bare_loop")];
  compile({ entry: "tools/bench/empty.ts", outfile: floor });
  compile({ entry: "tools/bench/bare_loop.ts", outfile: loop });
  return { floor, loop, node: onPath("node"), ripgrep: onPath("rg") };
}

/** Times cases on a warm store. Each starts from the same transcript, whatever the last one appended. */
async function timeCases(
  cases: Case[],
  { workload, big, paths = [] }: { workload: Workload; big: boolean; paths?: string[] },
): Promise<Column> {
  await workload.home.run({ args: ["draft", "--session", workload.session.id] });
  const reset = workload.checkpoint();
  const column: Column = new Map();
  for (const timed of cases) {
    const runs = timed.slow && big ? Math.min(options.runs, SLOW_RUNS) : options.runs;
    column.set(timed.name, await measure(timed, { workload, yardsticks, paths, runs, reset }));
    reset();
  }
  return column;
}

async function timeHost(host: Recipe["host"]): Promise<Map<string, Column>> {
  const cases = chosen(SESSION_CASES.flatMap(variantsOf)).filter((timed) => (timed.host ?? host) === host);
  const columns = new Map<string, Column>();
  for (const [label, extent] of cases.length > 0 ? options.sizes : []) {
    console.error(`${HOSTS[host]}, ${label}…`);
    using home = new ScratchHome();
    const workload = new Workload(home, { host, extent, seed: options.seed });
    const { requests, session: { bytes } } = workload;
    const other = "bytes" in extent
      ? `${requests} request${requests === 1 ? "" : "s"}`
      : `${Math.round(bytes / 1e6)} MB`;
    columns.set(`${label} (${other})`, await timeCases(cases, { workload, big: bytes >= SLOW_FROM_BYTES }));
  }
  return columns;
}

async function timeHomes(): Promise<Map<string, Column>> {
  const cases = chosen(HOME_CASES);
  const columns = new Map<string, Column>();
  for (const { count, size, bytes } of cases.length > 0 ? options.sessions : []) {
    console.error(`${count} sessions of ${size}…`);
    using home = new ScratchHome();
    const add = (at: number): Workload => {
      // As in real homes, a few sessions have half of the bytes, and most are never compacted.
      const extent = { bytes: bytes * (at % 11 === 1 ? 6 : 0.5) };
      const workload = new Workload(home, {
        host: at % 2 ? "codex" : "claude",
        extent,
        seed: `${options.seed} ${at}`,
      });
      if (at % 50 === 0) {
        workload.session.user(`Look into the ${RARE_WORDS}.`).reply("Done.").saveIn(home.path);
      }
      return workload;
    };
    const workload = add(0);
    const paths = [workload.path, ...Array.from({ length: count - 1 }, (_, at) => add(at + 1).path)];
    const total = sum(paths, (path) => statSync(path).size);
    const column = await timeCases(cases, { workload, paths, big: total >= SLOW_FROM_BYTES });
    columns.set(`${count} sessions (${Math.round(total / 1e6)} MB)`, column);
  }
  return columns;
}

using programs = new ScratchHome();
const yardsticks = compileYardsticks(programs.path);
const megabytes = (path: string, limit?: number) =>
  judged({ value: statSync(path).size / 1e6, limit, unit: " MB" });

console.log(
  `${cpus().length} cores (${
    cpus()[0]?.model
  }), ${process.platform} ${process.arch}. Medians of ${options.runs} ` +
    `runs, or of ${SLOW_RUNS} for whole reads of ${
      SLOW_FROM_BYTES / 1e6
    } MB and more; seed ${options.seed}. ` +
    'The floor is an empty program and the loop only parses each line, both compiled as ours is; node is `node -e ""`. ' +
    "✓ meets its target and ✗ misses it.\n",
);
console.log(
  `Binary, at most ${LARGEST_BINARY_MB} MB: ${megabytes(BINARY, LARGEST_BINARY_MB)}. Floor: ${
    megabytes(yardsticks.floor)
  }.` +
    (existsSync(DENO_BINARY) ? ` \`deno compile\`: ${megabytes(DENO_BINARY)}.` : ""),
);

const measured: Column[] = [];
function print(heading: string, columns: Map<string, Column>): void {
  if (columns.size > 0) console.log(`\n### ${heading}\n\n${table(columns)}`);
  measured.push(...columns.values());
}

for (const host of options.host ? [options.host] : ["claude", "codex"] as const) {
  print(HOSTS[host], await timeHost(host));
}
print("Commands that take no session", await timeHomes());
console.log(`\n${tally(measured)}`);
