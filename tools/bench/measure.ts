import { existsSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import process from "node:process";
import { sum } from "../../lib/text/measure.ts";
import { BINARY } from "../compile.ts";
import { type Launch, type ScratchHome } from "../sessions/scratch_home.ts";
import type { Case, Targets } from "./cases.ts";
import type { Workload } from "./workload.ts";

/** The programs that ours is held against. */
export interface Yardsticks {
  floor: string;
  loop: string;
  node?: string;
  ripgrep?: string;
}

/** The medians of one case, and of the yardsticks that ran in turn with it. */
export interface Measurement {
  ms: number;
  floor: number;
  node?: number;
  loop?: number;
  ripgrep?: number;
  /** Of the largest process. */
  megabytes?: number;
  /** Processor time over the time that passed. */
  cores?: number;
  targets: Targets;
}

/** How to measure. */
export interface Setup {
  workload: Workload;
  yardsticks: Yardsticks;
  /** All transcripts of the home. */
  paths: string[];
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
async function usageOf(home: ScratchHome, launch: Launch): Promise<Pick<Measurement, "megabytes" | "cores">> {
  if (!existsSync(TIME)) return {};
  const mac = process.platform === "darwin";
  const format = mac ? ["-l"] : ["-f", "%U user %S sys %M maximum resident"];
  const args = [...format, launch.program ?? BINARY, ...launch.args ?? []];
  const { stderr, ms } = await home.run({ ...launch, program: TIME, args });
  const figure = (name: string): number => Number(new RegExp(`([\\d.]+) +${name}`).exec(stderr)?.[1]);
  return {
    megabytes: figure("maximum resident") * (mac ? 1 : 1024) / 1e6,
    cores: (figure("user") + figure("sys")) * 1000 / ms,
  };
}

/** Times a case as whole processes. The yardsticks take turns with it, so a busy moment slows both. */
export async function measure(
  timed: Case,
  { workload, yardsticks, paths, runs, reset }: Setup,
): Promise<Measurement> {
  const { home, path } = workload;
  const { sweeps, pattern } = timed;
  const targets: Targets = { ...timed.targets, ...workload.isOrdinary && timed.ordinaryTargets };
  if (sweeps && targets.ms) {
    targets.ms += Math.round(Math.max(0, sum(paths, (path) => statSync(path).size) - sweeps.from) / 1e6);
  }
  const times = {
    ms: [] as number[],
    floor: [] as number[],
    node: [] as number[],
    loop: [] as number[],
    ripgrep: [] as number[],
  };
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
    const files = sweeps ? paths.map((path) => relative(home.path, path)) : [path];
    if (targets.loop || sweeps) await time("loop", { program: yardsticks.loop, args: files });
    if (pattern && yardsticks.ripgrep) {
      await time("ripgrep", {
        program: yardsticks.ripgrep,
        args: ["--ignore-case", "--count", pattern, ...files],
      });
    }
  }
  const { megabytes, cores } = targets.megabytes ? await usageOf(home, await timed.prepare(workload)) : {};
  return {
    ms: median(times.ms) ?? NaN,
    floor: median(times.floor) ?? NaN,
    node: median(times.node),
    loop: median(times.loop),
    ripgrep: median(times.ripgrep),
    megabytes,
    cores: sweeps && cores,
    targets,
  };
}
