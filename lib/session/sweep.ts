import { hostNamed } from "../hosts/hosts.ts";
import type { Span } from "../sys/chunks.ts";
import { coresFor } from "../sys/cores.ts";
import { type Attempt, attempt, Crew } from "../sys/crew.ts";
import { sum } from "../text/measure.ts";
import { auditFound } from "./audit_session.ts";
import { bytesOf, type Found } from "./listing.ts";
import { recallPart } from "./recall_part.ts";
import { excerptSession, tallySession } from "./search_session.ts";

const WORK = { tally: tallySession, excerpt: excerptSession, audit: auditFound, recall: recallPart };

type Job = keyof typeof WORK;
type OptionsOf<Name extends Job> = Parameters<typeof WORK[Name]>[1];
type ValueOf<Name extends Job> = NonNullable<Awaited<ReturnType<typeof WORK[Name]>>>;
/** A transcript, or a span of its chain. */
type Part = Found & Partial<Span>;

/** Typed so that a job's name and its options are seen to belong together. */
const JOBS: { [Name in Job]: (part: Part, options: OptionsOf<Name>) => Promise<unknown> } = WORK;

/** One job on one transcript, as it travels to another process. */
export interface Task<Name extends Job = Job> {
  job: Name;
  found: Omit<Part, "host"> & { host: string };
  options: OptionsOf<Name>;
}

/** Who hears how a sweep goes. */
export interface Watcher {
  /** `share` is that of the bytes. */
  onProgress(progress: { share: number; done: number; total: number }): void;
  onSkipped(path: string, reason: string): void;
}

/** Does a task here. */
export function doTask<Name extends Job>({ job, found, options }: Task<Name>): Promise<unknown> {
  return JOBS[job]({ ...found, host: hostNamed(found.host)! }, options);
}

/** Runs jobs on many transcripts, on all cores if they are large enough. */
export class Sweep implements AsyncDisposable {
  readonly #crew?: Crew;

  constructor(all: readonly Found[], readonly watcher: Watcher) {
    const size = Math.min(all.length, coresFor(sum(all, bytesOf)));
    if (size > 1) this.#crew = new Crew(size);
  }

  /** A job's value for each transcript that has one, in their order. */
  async run<Name extends Job>(
    job: Name,
    { on, options }: { on: readonly Part[]; options: OptionsOf<Name> },
  ): Promise<{ found: Found; value: ValueOf<Name> }[]> {
    const largestFirst = on.toSorted((a, b) => bytesOf(b) - bytesOf(a));
    const tasks = largestFirst.map((found): Task<Name> => ({
      job,
      found: { ...found, host: found.host.name },
      options,
    }));
    const values = new Map<Found, ValueOf<Name>>();
    const bytes = sum(on, bytesOf);
    let [read, done] = [0, 0];
    const onDone = (outcome: Attempt<unknown>, index: number): void => {
      const found = largestFirst[index]!;
      if ("error" in outcome) this.watcher.onSkipped(found.path, outcome.error);
      else if (outcome.value) values.set(found, outcome.value as ValueOf<Name>);
      this.watcher.onProgress({ share: (read += bytesOf(found)) / bytes, done: ++done, total: on.length });
    };
    if (this.#crew) await this.#crew.run(tasks, onDone);
    else for (const [index, task] of tasks.entries()) onDone(await attempt(() => doTask(task)), index);
    return on.flatMap((found) => values.has(found) ? [{ found, value: values.get(found)! }] : []);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#crew?.[Symbol.asyncDispose]();
  }
}
