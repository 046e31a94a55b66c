import { memoized } from "../text/memoized.ts";
import { isRooted, isScratch, isWithin } from "../text/paths.ts";
import { plain } from "../text/plain.ts";
import defer * as branches from "./branches.ts";
import { checkingSteps, checksOf } from "./checks.ts";
import defer * as commits from "./commits.ts";
import type { Deeds, Run } from "./deeds.ts";
import { stashOf } from "./detours.ts";
import { clearedBy, filesOf } from "./files.ts";
import defer * as forge from "./forge.ts";
import { handMadeOf } from "./hand_made.ts";
import { onlyLooks } from "./looks.ts";
import { mayChange } from "./may_change.ts";
import { hasOption, operandsOf } from "./options.ts";
import { packageClaims } from "./packages.ts";
import defer * as pushes from "./pushes.ts";
import { remadeBy, remakeKey } from "./remakes.ts";
import type { Claim, Scene, SettledScene } from "./scene.ts";
import { settle } from "./settle.ts";
import { signsOf } from "./signs.ts";

import { isGit, isKnown, pathOf, type Step } from "./step.ts";
import defer * as undoings from "./undoings.ts";
import { walk } from "./walk.ts";
import defer * as worktrees from "./worktrees.ts";

const OUTPUT_END = 6000;
/** The exit codes of a command that was interrupted, which say nothing of how far it got. */
const STOPPED = [130, 137, 141, 143];
/** The shell gave up the whole line: `zsh: no matches found: *.ts` */
const GAVE_UP =
  /^(?:\S*sh|\(eval\)):.{0,80}(?:no matches found|parse error|syntax error|unbound variable|bad substitution)/m;

/** The whole lines at both ends of an output. Half a line may be half a secret. */
function endsOf(output: string): string {
  if (output.length <= 2 * OUTPUT_END) return plain(output);
  const [start, end] = [output.slice(0, OUTPUT_END), output.slice(-OUTPUT_END)];
  return plain(start.slice(0, start.lastIndexOf("\n") + 1) + end.slice(end.indexOf("\n") + 1 || end.length));
}

function claimsOf(scene: Scene): Claim[] {
  const uses = (...subcommands: string[]) => scene.steps.some((step) => isGit(step, ...subcommands));
  const usesForge = scene.steps.some(({ name }) => name === "gh" || name === "glab");
  return [
    ...uses("commit", "cherry-pick", "revert", "merge") ? commits.commitClaims(scene) : [],
    ...uses("push") ? pushes.pushClaims(scene) : [],
    ...usesForge ? forge.forgeClaims(scene) : [],
    ...usesForge ||
        uses(
          "status",
          "checkout",
          "switch",
          "branch",
          "rebase",
          "rev-parse",
          "symbolic-ref",
          "worktree",
          "stash",
          "bisect",
        )
      ? branches.branchClaims(scene)
      : [],
    ...uses("reset", "branch", "tag") ? undoings.undoingClaims(scene) : [],
    ...uses("worktree", "init", "clone") ? worktrees.worktreeClaims(scene) : [],
    ...scene.steps.every(onlyLooks) ? [] : packageClaims(scene),
  ];
}

/** The folder of `git worktree add -b fix /tmp/fix`. A new branch is made for work, wherever it lies. */
function worktreeForWork(step: Step): string[] {
  if (!isGit(step, "worktree") || !hasOption(step.args, /^-[bB]$/)) return [];
  return operandsOf(step.args, /^-[bB]$/).slice(2, 3).map((path) => pathOf(path, step.directory));
}

function distinct<T>(list: T[]): T[] {
  const texts = list.map((item) => JSON.stringify(item));
  return list.filter((_, at) => texts[at] !== texts[at - 1]);
}

const walked = memoized<ReturnType<typeof walk>>();

/** Works out a command's deeds from its steps, its exit code and its output. */
export function prove(run: Run, project: string | null): Deeds {
  const deeds: Deeds = { checks: [], mayChange: true, files: [], effects: [], places: [] };
  const flow = walked(`${run.dialect}\0${run.directory}\0${run.command}`, () => walk(run.command, run));
  if (!flow) return deeds;
  const { steps } = flow;
  const output = endsOf(run.output);
  const homes = [project ?? run.directory, ...run.worktrees ?? [], ...steps.flatMap(worktreeForWork)];
  const scene: Scene = { steps, output, isScratch: (path) => homes.every((home) => isScratch(path, home)) };

  const claims = claimsOf(scene);
  const signs = signsOf(steps, output);
  for (const { step, shown } of claims) {
    if (shown) signs.set(step, shown === "success" ? { ran: true, ok: true } : { ran: true });
  }
  const stopped = !!run.exitCode &&
    (run.exitCode < 0 || STOPPED.includes(run.exitCode) || GAVE_UP.test(output));
  const exitCode = stopped ? null : run.exitCode;
  const settled: SettledScene = { ...scene, ...settle(flow, { exitCode, signs }), exitCode, stopped };

  const checkers = checkingSteps(scene);
  const mayHaveRun = (step: Step) => settled.outcomes.get(step)!.ran !== false;
  const changing = steps.filter((step) => mayHaveRun(step) && mayChange(step, scene));
  const remaking = steps.map((step) =>
    changing.includes(step) || checkers.has(step) && mayHaveRun(step)
      ? remadeBy(step, checkers.get(step))
      : []
  );
  const lastRemade = new Map(remaking.flatMap((keys, at) => keys.map((key) => [key, at])));
  for (const [at, step] of steps.entries()) {
    const { ran, ok, astray } = settled.outcomes.get(step)!;
    const held = claims.filter((claim) =>
      claim.step === step && (claim.shown === "part" ? ran !== false : ok)
    );
    // `rm app.db && ./seed` is how a file is made anew.
    const files = filesOf(step, settled).map((file) =>
      file.action === "deleted" && (lastRemade.get(remakeKey(file.path)) ?? at) > at
        ? { ...file, action: "edited" as const }
        : file
    );
    const worked = checkers.has(step) && ran !== false ||
      files.some(({ path, action }) => action !== "read" && isWithin(path, step.directory));
    const places = [
      ...held.flatMap(({ place }) => place ?? []),
      ...worked ? [{ directory: step.directory, worked }] : [],
    ];
    deeds.files.push(...files);
    deeds.effects.push(...held.flatMap(({ effect }) => effect ?? []));
    if (!astray) {
      deeds.places.push(...places.filter(({ directory }) => isKnown(directory) && isRooted(directory)));
    }
  }
  const handMade = handMadeOf(run.command, settled);
  const stash = stashOf(settled);
  const cleared = clearedBy(settled);
  return {
    checks: checkers.size ? checksOf(settled, { checkers, changing, stash: stash?.step }) : [],
    mayChange: changing.length > 0,
    files: distinct(deeds.files),
    effects: distinct(deeds.effects),
    places: distinct(deeds.places),
    ...handMade && { handMade },
    ...cleared.length > 0 && { cleared },
    ...stash && { stash: stash.change },
    ...lastRemade.size > 0 && { remade: [...lastRemade.keys()] },
  };
}
