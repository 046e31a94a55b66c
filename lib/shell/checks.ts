import { oneLine } from "../text/plain.ts";
import { type Checker, checkerOf } from "./checkers.ts";
import type { Check } from "./deeds.ts";
import { onDetour } from "./detours.ts";
import { isQuiet, onlyLooks, replayers } from "./looks.ts";
import { optionOf } from "./options.ts";
import type { SettledScene } from "./scene.ts";
import { isGit, isKnown, pathOf, type Step } from "./step.ts";
import { FAILED, lastLines, lineWith, ranNoTests, showsPass, TESTS_FAILED } from "./verdict.ts";

const LONGEST_EVIDENCE = 400;
const ELSEWHERE = /^(?:-C|--prefix|--cwd|--dir|--directory|--manifest-path)$/;
/** Tools that print nothing exactly when they pass. */
const SILENT = /^(?:(?:npx|bunx|pnpm|yarn) )?(?:tsc|tsgo|vue-tsc|eslint|go build|go vet)(?: |$)/;
/** With these, a run goes on after a part has failed, and ends in the last part's verdict. */
const GOES_ON =
  / (?:--workspaces|-ws|--no-bail|--continue|--keep-going)\b|^yarn workspaces|\bmake\b.* -[ki]\b/;

/** The runs of one check in a command line. */
interface Runs extends Pick<Check, "core" | "directory"> {
  steps: Step[];
  kind: Checker["kind"];
}

/** The steps that check the project, and not a scratch copy or an earlier state of it. */
export function checkingSteps(
  { steps, isScratch }: Pick<SettledScene, "steps" | "isScratch">,
): Map<Step, Checker> {
  const found = new Map<Step, Checker>();
  const detour = onDetour(steps);
  for (const step of steps) {
    const checker = onlyLooks(step) || step.name === "git" || detour.has(step) ? undefined : checkerOf(step);
    if (!checker) continue;
    const subject = checker.script ?? optionOf(step.args, ELSEWHERE) ?? ".";
    if (!isScratch(step.directory) && !isScratch(pathOf(subject, step.directory))) found.set(step, checker);
  }
  return found;
}

function runsOf(checkers: Map<Step, Checker>, { outcomes }: SettledScene): Runs[] {
  const steps = [...checkers.keys()].filter((step) => outcomes.get(step)!.ran !== false);
  const identity = ({ text, directory }: Step) => `${directory}\n${text}`;
  // A loop whose rounds differ is one check. Otherwise its checks are the same as without it.
  const varies = (step: Step) =>
    step.repeated
      ? step.text.includes("$") || !isKnown(step.directory)
      : steps.filter((other) => identity(other) === identity(step)).length === 1 &&
        step.loop?.text.includes("$");
  const loops = new Set(steps.filter(varies).map(({ loop }) => loop));
  const groups = Map.groupBy(
    steps,
    (step) => step.loop && loops.has(step.loop) ? step.loop : step.loop ? identity(step) : step,
  );
  return [...groups.values()].map((own) => {
    const first = own[0]!;
    const { text, directory } = first.loop && loops.has(first.loop) ? first.loop : first;
    const { kind } = checkers.get(first)!;
    return {
      core: text,
      directory: isKnown(directory) && !outcomes.get(first)!.astray ? directory : null,
      steps: own,
      kind: own.every((step) => checkers.get(step)!.kind === kind) ? kind : "any",
    };
  });
}

/** The steps through which a check's output is shown: its pipe, and those that print the file that it wrote. */
function filtersOf(step: Step, { steps }: SettledScene): Step[] {
  const logs = [step, ...step.filters].flatMap(({ writes, name, args, directory }) =>
    name === "tee" ? args.map((arg) => pathOf(arg, directory)) : writes
  );
  const readers = steps.slice(logs.length ? steps.indexOf(step) + 1 : steps.length).filter((later) =>
    !isQuiet(later) && onlyLooks(later) &&
    later.args.some((arg) => logs.includes(pathOf(arg, later.directory)))
  );
  return [...step.filters, ...readers.flatMap((reader) => [reader, ...reader.filters])];
}

/** What the output says of a check whose exit code is not known, if nothing else can have printed it. */
function shownStatus({ steps: own, kind }: Runs, scene: SettledScene): Check["status"] {
  const { output, outcomes, exitCode, steps } = scene;
  const filters = [...new Set(own.flatMap((step) => filtersOf(step, scene)))];
  const piped = new Set(steps.flatMap((step) => step.filters).filter(onlyLooks));
  const others = steps.filter((step) =>
    !own.includes(step) && !filters.includes(step) && !piped.has(step) && !isQuiet(step) &&
    !(step.name === "cat" && step.writes.length) && outcomes.get(step)!.ran !== false
  );
  const replayed = replayers(steps);
  const alone = !others.length;
  const aloneInTests = alone || kind === "tests" &&
      others.every((step) =>
        !replayed.includes(step) && !isGit(step, "log", "show", "diff", "commit") &&
        (checkerOf(step)?.kind ?? "static") === "static"
      );
  const printed = steps.filter(({ name }) => name === "echo" || name === "printf").flatMap(({ args }) =>
    [args.join(" "), ...args].flatMap((text) => text.split(/\\n|\n/))
  );
  const shown = printed.length
    ? output.split("\n").filter((line) => !printed.includes(line)).join("\n")
    : output;
  if (aloneInTests && TESTS_FAILED.test(shown) || alone && FAILED.test(shown)) return "failed";

  if (TESTS_FAILED.test(output) || FAILED.test(output)) return "unknown";

  const step = own[0]!;
  const hidden = step.writes.length && filters.length === step.filters.length;
  const suspect = scene.stopped || [step, ...step.filters].some((one) => outcomes.get(one)!.blamed);
  if (!aloneInTests || own.length > 1 || step.repeated || hidden || suspect || GOES_ON.test(step.text)) {
    return "unknown";
  }
  const ended = exitCode !== null && !step.timed;
  if (ended && !shown.trim() && SILENT.test(step.text) && outcomes.get(step)!.ran && !step.writes.length) {
    return filters.every(({ name }) => name === "head" || name === "tail") ? "passed" : "unknown";
  }
  return showsPass(shown, { filters, ended, testsOnly: !alone || kind === "tests" }) ? "passed" : "unknown";
}

function statusOf(runs: Runs, scene: SettledScene): Check["status"] {
  const results = runs.steps.map((step) => scene.outcomes.get(step)!.ok);
  if (results.includes(false)) return "failed";
  if (results.includes(undefined) || runs.steps.some(({ repeated }) => repeated)) {
    return shownStatus(runs, scene);
  }
  // A script can swallow the exit code of the tests that it runs.
  const alone = scene.steps.every((step) => runs.steps.includes(step) || isQuiet(step));
  return alone && (TESTS_FAILED.test(lastLines(scene.output).join("\n")) || ranNoTests(scene.output))
    ? "unknown"
    : "passed";
}

function evidenceIn(output: string): Pick<Check, "evidence"> {
  const test = lineWith(output, TESTS_FAILED);
  // A bare `FAIL` says less than the error behind it.
  const telling = test && !/^FAIL(?:\t|$)/.test(test) ? test : lineWith(output, FAILED) ?? test;
  const line = oneLine(telling ?? lastLines(output).at(-1) ?? "");
  const evidence = line.length > LONGEST_EVIDENCE
    ? line.slice(0, line.lastIndexOf(" ", LONGEST_EVIDENCE) + 1).trim()
    : line;
  return evidence ? { evidence } : {};
}

/** The checks that a command line ran or may have run. `changing` are the steps that may have changed files. */
export function checksOf(
  scene: SettledScene,
  { checkers, changing, stash }: { checkers: Map<Step, Checker>; changing: Step[]; stash?: Step },
): Check[] {
  const { steps, outcomes, output } = scene;
  const all = runsOf(checkers, scene).map((runs) => ({ ...runs, status: statusOf(runs, scene) }));
  const blamed = steps.filter((step) => outcomes.get(step)!.blamed);
  const suspects = all.filter((runs) => runs.steps.some((step) => blamed.includes(step)));
  const [first] = suspects;
  // One of several checks failed and nothing says which, so they failed together.
  const together = first && scene.oneBlamed && blamed.every((step) => checkers.has(step)) &&
    suspects.every(({ status, directory }) => status === "unknown" && directory === first.directory);
  const parts = suspects.map(({ core }) => core);

  return all.filter((runs) => !together || runs === first || !suspects.includes(runs)).map((runs) => {
    const check: Check = { core: runs.core, directory: runs.directory, status: runs.status };
    if (together && runs === first) {
      Object.assign(check, { status: "failed", core: parts.join(" && ") }, parts.length > 1 && { parts });
    }
    if (check.status === "failed" || check.status === "unknown" && runs === first && suspects.length === 1) {
      Object.assign(check, evidenceIn(output));
    }
    const step = runs.steps[0]!;
    if (
      changing.some((later) => steps.indexOf(later) > steps.indexOf(step) && !step.filters.includes(later))
    ) check.outdated = true;
    if (stash && steps.indexOf(step) > steps.indexOf(stash)) check.pastStash = true;
    return check;
  });
}
