import { isRooted } from "../text/paths.ts";
import type { TouchedFile } from "./deeds.ts";
import { onlyLooks } from "./looks.ts";
import type { SettledScene } from "./scene.ts";
import { isGit, isKnown, pathOf, type Step } from "./step.ts";
import { targetsOf } from "./targets.ts";

/** The files that a step surely changed or read, without devices and scratch files. */
export function filesOf(step: Step, { outcomes, isScratch }: SettledScene): TouchedFile[] {
  const { ok, astray } = outcomes.get(step)!;
  if (!ok || astray) return [];
  const named =
    targetsOf(step)?.filter(({ isFile }) => isFile).map(({ path, action }) => ({ path, action })) ?? [];
  return [...named, ...step.writes.map((path) => ({ path, action: "edited" as const }))]
    .filter(({ path }) =>
      isKnown(path) && isRooted(path) && !/^\/(?:dev|proc|sys)\//.test(path) && !isScratch(path)
    );
}

/** The paths that a line surely removed with all that is in them, and that no later step of it names again. */
export function clearedBy({ steps, outcomes, output }: SettledScene): string[] {
  return steps.flatMap((step, at) => {
    const { ok, astray } = outcomes.get(step)!;
    if (!ok || astray) return [];
    const paths = isGit(step, "clean")
      ? output.match(/(?<=^Removing ).+/gm)?.map((path) => pathOf(path, step.directory))
      : step.name === "rm" || isGit(step, "rm")
      ? targetsOf(step)?.filter(({ isFile }) => !isFile).map(({ path }) => path)
      : undefined;
    if (!paths?.length) return [];
    const later = steps.slice(at + 1).filter((next) => !onlyLooks(next) && !isGit(next, "add", "status"));
    const named = new Set(later.flatMap(({ args, directory }) => args.map((arg) => pathOf(arg, directory))));
    return paths.filter((path) => isKnown(path) && isRooted(path) && !named.has(path));
  });
}
