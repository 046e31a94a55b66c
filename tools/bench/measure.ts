import { existsSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { BINARY } from "../compile.ts";
import { type Launch, type ScratchHome } from "../sessions/scratch_home.ts";
import type { Case, Targets } from "./cases.ts";
import type { Workload } from "./workload.ts";

/** The programs that ours is held against. */
export interface Yardsticks {
  floor: string;
  loop: string;
  node?: string;
}

/** The medians of one case, and of the yardsticks that ran in turn with it. */
export interface Measurement {
  ms: number;
  floor: number;
  node?: number;
  loop?: number;
  megabytes?: number;
  targets: Targets;
}

/** How to measure. */
export interface Setup {
  workload: Workload;
  yardsticks: Yardsticks;
  runs: number;
  /** Takes back what the runs have appended. */
  reset(): void;
}

const TIME = "/usr/bin/time";

/** The first program of this name on PATH. */
export function onPath(name: string): string | undefined {
  return process.env.PATH?.split(":").map((folder) => join(folder, name)).find(existsSync);
}

/** The middle value; undefined if there are none. */
export function median(values: number[]): number | undefined {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** A child of ours would report our own, larger peak, so `time` starts it. */
async function peakMegabytes(home: ScratchHome, launch: Launch): Promise<number | undefined> {
  if (!existsSync(TIME)) return undefined;
  const mac = process.platform === "darwin";
  const format = mac ? ["-l"] : ["-f", "%M maximum resident"];
  const args = [...format, launch.program ?? BINARY, ...launch.args ?? []];
  const { stderr } = await home.run({ ...launch, program: TIME, args });
  return Number(/(\d+) +maximum resident/.exec(stderr)?.[1]) * (mac ? 1 : 1024) / 1e6;
}

/** Times a case as whole processes. The yardsticks take turns with it, so a busy moment slows both. */
export async function measure(
  timed: Case,
  { workload, yardsticks, runs, reset }: Setup,
): Promise<Measurement> {
  const { home, path } = workload;
  const { targets: all = {}, mostRequests = Infinity } = timed;
  const targets = workload.requests <= mostRequests ? all : { megabytes: all.megabytes };
  const times: Record<"ms" | "floor" | "node" | "loop", number[]> = { ms: [], floor: [], node: [], loop: [] };
  const time = async (name: keyof typeof times, launch: Launch) => {
    const { ms, stdout } = await home.run(launch);
    times[name].push(ms);
    return stdout;
  };

  const { bytes } = workload.session;
  for (let run = 0; run < runs; run++) {
    // Appended turns would soon make a small transcript a big one.
    if (workload.session.bytes > bytes * 1.5) reset();
    const launch = await timed.prepare(workload);
    // Whatever runs first after the preparation is a little slower.
    if (run % 2 === 0) await time("floor", { program: yardsticks.floor });
    const output = await time("ms", launch);
    if (!output.includes(timed.prints ?? "")) throw new Error(`${timed.name} did not print ${timed.prints}`);
    if (run % 2 === 1) await time("floor", { program: yardsticks.floor });
    if (targets.node && yardsticks.node) await time("node", { program: yardsticks.node, args: ["-e", ""] });
    if (targets.loop) await time("loop", { program: yardsticks.loop, args: [path] });
  }
  return {
    ms: median(times.ms) ?? NaN,
    floor: median(times.floor) ?? NaN,
    node: median(times.node),
    loop: median(times.loop),
    megabytes: targets.megabytes ? await peakMegabytes(home, await timed.prepare(workload)) : undefined,
    targets,
  };
}
