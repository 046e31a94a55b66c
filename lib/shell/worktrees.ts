import type { Place } from "./deeds.ts";
import { hasOption, operandsOf, optionOf } from "./options.ts";
import type { Claim, Scene } from "./scene.ts";
import { isGit, pathOf, type Step } from "./step.ts";

/** `/home/me/app  1a2b3c4 [main]`, `/home/me/old  5d6e7f8 (detached HEAD) prunable`, `/srv/app.git  (bare)` */
const LISTED =
  /^((?:\/|\w:)(?:.{0,300}?\S)?) {1,300}(?:[\da-f]{7,40} (?:\[(\S+)\]|\(detached HEAD\))|\(bare\))(.*)$/gm;
const PORCELAIN =
  /^worktree (.+)\n(?:HEAD \w+\n(?:branch refs\/heads\/(\S+)|detached)|bare)((?:\nprunable)?)/gm;
const PREPARING =
  /^Preparing worktree \((?:(?:new branch|checking out|resetting branch) '(\S+)'|detached HEAD)/gm;

function listed(step: Step, { output }: Scene): Place[] {
  // The main checkout is the first in the list, unless a filter has dropped it.
  const whole = step.filters.every(({ name }) => name === "head" || name === "cat");
  return [...output.matchAll(step.args.includes("--porcelain") ? PORCELAIN : LISTED)].map(
    ([line, path = "", branch = "", rest], at) => {
      const directory = pathOf(path, step.directory);
      if (rest?.includes("prunable")) return { directory, removed: true };
      return { directory, ...!/\bbare\)?$/.test(line) && { branch }, ...whole && { worktree: at > 0 } };
    },
  );
}

function added(step: Step, directory: string, { steps, output }: Scene): Claim {
  const reports = [...output.matchAll(PREPARING)];
  const only = reports.length === 1 &&
    steps.filter((other) => isGit(other, "worktree") && other.args[1] === "add").length === 1;
  const branch = only
    ? reports[0]![1] ?? ""
    : hasOption(step.args, /^(?:-d|--detach)$/)
    ? ""
    : optionOf(step.args, /^-[bB]$/);
  const place = {
    directory,
    worktree: true,
    ...branch !== undefined && !branch.includes("\0") && { branch },
  };
  return {
    step,
    place,
    ...only && /^HEAD is now at /m.test(output) && !/^fatal: /m.test(output) && { shown: "success" },
  };
}

/** The worktrees that a command line added, listed or removed, and the throwaway repositories that it made. */
export function worktreeClaims(scene: Scene): Claim[] {
  const lists = scene.steps.filter((step) => isGit(step, "worktree") && step.args[1] === "list");
  return scene.steps.flatMap((step): Claim[] => {
    if (!isGit(step, "worktree", "init", "clone")) return [];
    const [subcommand, first, second] = operandsOf(
      step.args,
      /^(?:-[bBco]|--(?:branch|depth|reason|origin|filter))$/,
    );
    if (subcommand !== "worktree") {
      const folder = subcommand === "init"
        ? first ?? "."
        : second ?? first?.split(/[/:]/).at(-1)?.replace(/\.git$/, "");
      const directory = pathOf(folder ?? ".", step.directory);
      return scene.isScratch(directory) ? [{ step, place: { directory, removed: true } }] : [];
    }
    if (first === "list") {
      return lists.length > 1 ? [] : listed(step, scene).map((place) => ({ step, shown: "part", place }));
    }
    if (!second) return [];
    const directory = pathOf(second, step.directory);
    return first === "add"
      ? [added(step, directory, scene)]
      : first === "remove"
      ? [{ step, place: { directory, removed: true } }]
      : [];
  });
}
