import { replayers } from "./looks.ts";
import { hasOption, operandsOf, optionOf } from "./options.ts";
import { pairUp } from "./pair_up.ts";
import type { Claim, Scene } from "./scene.ts";
import { isGit, isKnown, type Step } from "./step.ts";

/** A kind of step, and the line in which it names the branch. A line without a name means a detached head. */
type Report = [(step: Step) => boolean, RegExp];

const switches = (step: Step) =>
  isGit(step, "checkout", "switch") && !hasOption(step.args, /^(?:--|\.|-q|--quiet)$/) ||
  step.name === "gh" && step.args[1] === "checkout";
const isShort = ({ args }: Step) => hasOption(args, /^(?:-[a-z]*s|--short|--porcelain)/);

const REPORTS: Report[] = [
  [
    switches,
    /^(?:(?:Switched to (?:a new |and reset )?branch|Already on|Reset branch) '(\S+)'$|HEAD is now at )/gm,
  ],
  [(step) => isGit(step, "status") && !isShort(step), /^(?:On branch (\S+)$|HEAD detached )/gm],
  [
    (step) => isGit(step, "status") && isShort(step) && hasOption(step.args, /^(?:-[a-z]*b|--branch)/),
    /^## (?:HEAD \(no branch\)|(?:No commits yet on )?(\S{1,200}?)(?:\.\.\.\S+(?: \[.*\])?)?)$/gm,
  ],
  [
    (step) =>
      isGit(step, "branch") && step.args.slice(1).every((arg) => /^(?:-[av]+|--all|--list)$/.test(arg)),
    /^\* (?:\(|(\S+))/gm,
  ],
  [(step) => isGit(step, "rebase"), /^Successfully rebased and updated refs\/heads\/(\S+)\.$/gm],
];

function asksName(step: Step): boolean {
  return step.name === "git" &&
    /^(?:branch --show-current|(?:rev-parse --abbrev-ref|symbolic-ref --short) HEAD)$/.test(
      step.args.join(" "),
    );
}

/** The answer to `git branch --show-current`: the only line that is one word, where nothing else prints such a line. */
function namedAlone({ steps, output }: Scene): Map<Step, string> {
  const asking = steps.filter(asksName);
  const wordless = (step: Step) =>
    ["cd", "pwd", "echo", "head", "tail"].includes(step.name) ||
    isGit(step, "status", "checkout", "switch", "add", "commit", "push", "fetch", "rev-parse", "worktree") ||
    step.name === "git" && hasOption(step.args, /^(?:--oneline|--stat|-v)$/);
  if (!asking.length || !steps.every((step) => asking.includes(step) || wordless(step))) return new Map();
  const echoed = steps.filter(({ name }) => name === "echo").map(({ args }) => args.join(" "));
  const words =
    output.match(/^(?![\da-f]{7,40}$|true$|false$)\w[\w./@+#-]*$/gm)?.filter((word) =>
      !echoed.includes(word)
    ) ?? [];
  return pairUp(asking, words.map((word) => word === "HEAD" ? "" : word));
}

/** The branch that a step makes. */
function madeBy(step: Step): string | undefined {
  const { args } = step;
  if (isGit(step, "checkout", "switch", "worktree")) {
    return optionOf(args, /^(?:-q?[bBcC]|--create|--orphan)$/);
  }
  return isGit(step, "branch") && !hasOption(args, /^-/) ? args[1] : undefined;
}

/** The branch that a step checks out by its arguments alone. A bare `git checkout x` may name a file. */
function askedFor(step: Step): string | undefined {
  const [, ...names] = operandsOf(step.args);
  if (isGit(step, "branch") && hasOption(step.args, /^(?:-[mM]|--move)$/)) {
    return names.length === 1 && isKnown(names[0]) ? names[0] : "";
  }
  if (!isGit(step, "checkout", "switch")) return undefined;
  if (hasOption(step.args, /^(?:-d|--detach)$/)) return "";
  const name = madeBy(step) ??
    (isGit(step, "switch") && !hasOption(step.args, /^(?:-t|--track)/)
      ? operandsOf(step.args)[1]
      : undefined);
  return isKnown(name) ? name : undefined;
}

/** `git checkout -q main`, `v1.2` or `HEAD~1`, but not `a.ts` */
const BARE_CHECKOUT = /^git checkout (?:-q |--quiet )?(?:[\w/$~^-]|\.(?=\d))+(?: -q| --quiet)?$/;
/** `git bisect good`, `gh pr checkout 3`, `gh pr merge -d` */
const MOVES =
  /^(?:git switch|git stash branch|git bisect (?:start|reset|good|bad|run)|gh pr (?:checkout|merge .*(?:-d|--delete-branch))|gt (?:checkout|co|create|up|down))\b/;

/** Whether a step leaves the branch without saying for which, so that the known one may be wrong. */
function leaves(step: Step): boolean {
  const { name, args, muted } = step;
  const line = [name, ...args].join(" ");
  const isSilent = muted || hasOption(args, /^(?:-q|--quiet)$/);
  return isSilent && BARE_CHECKOUT.test(line) || MOVES.test(line);
}

/** The branches that a command line made, and those that it shows to be checked out. */
export function branchClaims(scene: Scene): Claim[] {
  const { steps, output, isScratch } = scene;
  const shown = new Map<Step, string>();
  const replayed = replayers(steps);
  if (!replayed.length) {
    for (const [step, branch] of namedAlone(scene)) shown.set(step, branch);
  }
  for (const [reports, line] of REPORTS) {
    const reporting = steps.filter((step) => reports(step) && (step.muted || !step.writes.length));
    // In a file that is shown, a heading or a bullet looks like the short forms.
    if (!reporting.length || replayed.some((step) => steps.indexOf(step) < steps.indexOf(reporting[0]!))) {
      continue;
    }
    for (const [step, match] of pairUp(reporting, [...output.matchAll(line)])) {
      shown.set(step, match[1] ?? "");
    }
  }
  return steps.filter(({ directory }) => !isScratch(directory)).flatMap((step) => {
    const branch = shown.get(step) ?? askedFor(step) ?? (leaves(step) ? "" : undefined);
    const made = madeBy(step);
    const claim: Claim = { step };
    if (shown.has(step)) claim.shown = "success";
    if (branch !== undefined) claim.place = { directory: step.directory, branch };
    if (isKnown(made)) claim.effect = { kind: "branch", key: made, text: `made branch ${made}` };
    return claim.place || claim.effect ? [claim] : [];
  });
}
