import { comparable, withSlashes } from "../text/paths.ts";
import type { Checker } from "./checkers.ts";
import { delegateOf, onlyLooks } from "./looks.ts";
import { isKnown, pathOf, type Step } from "./step.ts";
import { targetsOf } from "./targets.ts";

/** What a step may bring back besides the paths that it names. No path looks like these. */
const [LOCKS, PRODUCTS] = ["*locks", "*products"];
export const UNCOMMITTED = "*uncommitted";

const LOCK_FILE = /[.-]lock(?:b|file|\.json|\.yaml)?$|\/go\.sum$/;
const PRODUCT = /\/(?:dist|build|out|target|coverage|generated|__snapshots__)\/|\.(?:db|sqlite3?)$/;
const PACKAGE_MANAGER =
  /^(?:yarn$|(?:npm|pnpm|yarn|bun|deno|poetry|pdm|pipenv|pixi|bundle|composer|pod|nix)\b.* (?:i|install|add|update|lock)\b|bundle$|(?:uv|cargo|go) )/;
/** `reset --hard`, `checkout -- .` */
const GIT_DISCARDS = /^git (?:reset|(?:checkout|restore) .*(?<= )\.$)/;
const ONLY_DELETES = /^(?:rm|unlink|git clean|find .* -delete)(?: |$)/;

/** The key under which a deleted file is looked for: its path, or its kind if tools make it unasked. */
export function remakeKey(path: string): string {
  const slashed = withSlashes(path);
  return LOCK_FILE.test(slashed) ? LOCKS : PRODUCT.test(slashed) ? PRODUCTS : comparable(path);
}

/** The keys of the deleted files that a step, which checks the project or may change it, may have made again. */
export function remadeBy(step: Step, checker?: Checker): string[] {
  const { name, args } = delegateOf(step) ?? step;
  const line = [name, ...args.slice(0, 20)].join(" ");
  if (onlyLooks(step) || targetsOf(step) || ONLY_DELETES.test(line)) return [];
  const named = checker ? [] : args.map((arg) => pathOf(arg.slice(arg.lastIndexOf("=") + 1), step.directory));
  return [
    ...named.filter(isKnown).map(remakeKey),
    ...name === "git" ? [] : [PRODUCTS],
    ...PACKAGE_MANAGER.test(line) ? [LOCKS] : [],
    ...GIT_DISCARDS.test(line) ? [UNCOMMITTED] : [],
  ];
}
