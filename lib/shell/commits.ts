import { replayers } from "./looks.ts";
import { hasOption, operandsOf, optionOf } from "./options.ts";
import { quoted } from "./quoted.ts";
import type { Claim, Scene } from "./scene.ts";
import { isGit, isKnown, type Step } from "./step.ts";

/** `[main 7c1e9ab] Subject`, `[main (root-commit) 7c1e9ab] …`, `[detached HEAD 7c1e9ab] …` */
const COMMIT_LINE = /^\[(detached HEAD|\S+)(?: \([^)\n]{1,30}\))? ([\da-f]{7,40})\] (.*)$/gm;
/** `7c1e9ab (HEAD -> main) Subject` */
const LOG_LINE = /^([\da-f]{7,40}) (?:\(HEAD[^)\n]*\) )?(.*)$/gm;
const MESSAGE = /^(?:-[a-zA-Z]*m|--message)$/;
const NO_COMMIT = /^--(?:dry-run|no-commit|abort|quit|skip|squash|help)$/;

function subjectOf({ args, input }: Step): string | undefined {
  const piped = optionOf(args, /^(?:-[a-z]*F|--file)$/) === "-" || args.includes("-F-");
  const message = piped ? input : optionOf(args, MESSAGE);
  return message?.trim().split("\n\n", 1)[0]?.replaceAll("\n", " ");
}

function mergeOf(step: Step, { output }: Scene): Claim[] {
  const made = /^Merge made by /m.test(output);
  const sources = operandsOf(step.args.slice(1), /^(?:-[msXF]|--message)$/);
  if (!made && /^Already up.to.date/m.test(output) || !sources.length || !sources.every(isKnown)) return [];
  const forward = !made && /^Fast-forward$/m.test(output);
  const text = `merged ${sources.join(", ")}${forward ? " (fast-forward)" : quoted(subjectOf(step))}`;
  return [{ step, effect: { kind: "commit", text }, ...made && { shown: "success" } }];
}

/** Gives each committing step the lines that it printed: first by their subjects, then by their order. */
function linesOf(commits: Step[], { output, steps }: Scene): Map<Step, RegExpExecArray[]> {
  let free = [...output.matchAll(COMMIT_LINE)];
  const take = (lines: RegExpExecArray[]) => {
    free = free.filter((line) => !lines.includes(line));
    return lines;
  };
  const loud = commits.filter(({ args }) => !hasOption(args, /^(?:-[a-z]*q[a-z]*|--quiet)$/));
  const own = new Map(
    loud.map((step) => [step, take(free.filter((line) => line[3] === subjectOf(step)).slice(0, 1))]),
  );
  const open = loud.filter((step) => !own.get(step)!.length);
  if (replayers(steps).length) return own;
  const several = open.length === 1 && (open[0]!.repeated || !isGit(open[0]!, "commit"));
  if (several) own.set(open[0]!, free);
  else if (open.length === free.length) open.forEach((step, at) => own.set(step, [free[at]!]));
  return own;
}

/** The commits and merges of a command line. A hash is taken only from a line with the commit's own subject or place. */
export function commitClaims(scene: Scene): Claim[] {
  const { steps, output, isScratch } = scene;
  const commits = steps.filter((step) =>
    isGit(step, "commit", "cherry-pick", "revert", "merge") && !hasOption(step.args, NO_COMMIT) &&
    (isGit(step, "commit") || !step.args.includes("-n"))
  );
  if (!commits.length) return [];
  const merges = commits.filter((step) => isGit(step, "merge") && !step.args.includes("--continue"));
  const lines = linesOf(commits.filter((step) => !merges.includes(step)), scene);

  return commits.filter(({ directory }) => !isScratch(directory)).flatMap((step): Claim[] => {
    if (merges.includes(step)) {
      return mergeOf(step, scene).map((claim) => merges.length > 1 ? { ...claim, shown: undefined } : claim);
    }
    const { directory, args } = step;
    const amended = args.includes("--amend") ? " (amended)" : "";
    if (lines.get(step)?.length) {
      return lines.get(step)!.map(([, branch, hash, subject]) => ({
        step,
        shown: isGit(step, "commit") ? "success" : "part",
        effect: {
          kind: "commit",
          key: hash!.slice(0, 7),
          text: `commit ${hash}${quoted(subject)}${amended}`,
        },
        place: { directory, branch: branch === "detached HEAD" ? "" : branch, worked: true },
      }));
    }
    const subject = subjectOf(step);
    // A quiet commit prints nothing, but a log after it may name it.
    const logged = !amended && steps.slice(steps.indexOf(step)).some((later) => isGit(later, "log"))
      ? [...output.matchAll(LOG_LINE)].find((line) => line[2] === subject)?.[1]
      : undefined;
    const text = `commit${logged ? ` ${logged}` : ""}${quoted(subject)}${
      isGit(step, "commit") ? amended : ` (${args[0]})`
    }`;
    return [{
      step,
      effect: { kind: "commit", ...logged && { key: logged.slice(0, 7) }, text },
      place: { directory, worked: true },
      ...logged && { shown: "success" },
    }];
  });
}
