import { isRooted } from "../text/paths.ts";
import type { TouchedFile } from "./deeds.ts";
import type { SettledScene } from "./scene.ts";
import { isKnown, type Step } from "./step.ts";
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
