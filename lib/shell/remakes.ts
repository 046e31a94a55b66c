import { nameOf } from "../text/paths.ts";
import type { Checker } from "./checkers.ts";
import type { Remake } from "./deeds.ts";
import { delegateOf, onlyLooks } from "./looks.ts";
import type { SettledScene } from "./scene.ts";
import { isKnown, type Step } from "./step.ts";
import { targetsOf } from "./targets.ts";

/** `stash`, `reset --hard`, `checkout -- .`, `restore src/` */
const GIT_UNDOES = /^(?:stash|revert|reset|(?:checkout|restore) .*(?:(?<= )\.|\/|\0)(?: |$))/;
const ONLY_DELETES = /^(?:rm|unlink|git clean|find .* -delete)(?: |$)/;
/** Checks that write what they find missing: `npm run build`, `make`, `jest -u` */
const BUILDS = /build|^make\b| (?:-u|--?update)/;

/** The steps that may have made files that they do not plainly name: builds, generators, installs, git. */
export function makingSteps(
  { steps, outcomes }: SettledScene,
  { checkers, changing }: { checkers: Map<Step, Checker>; changing: Step[] },
): Step[] {
  return steps.filter((step) => {
    if (outcomes.get(step)!.ran === false) return false;
    if (checkers.has(step)) return BUILDS.test(step.text);
    if (!changing.includes(step) || onlyLooks(step) || targetsOf(step)) return false;
    const { name, args } = delegateOf(step) ?? step;
    return !ONLY_DELETES.test([name, ...args].join(" "));
  });
}

/** Which deleted files such steps may have brought back. */
export function remakeOf(making: Step[]): Remake {
  return making.some(({ name, args }) => name === "git" && GIT_UNDOES.test(args.join(" ")))
    ? "any"
    : making.flatMap(({ args }) => args.map((arg) => nameOf(arg.slice(arg.lastIndexOf("=") + 1)))).filter(
      isKnown,
    );
}
