import { isRooted } from "../text/paths.ts";
import { checkerOf } from "./checkers.ts";
import { delegateOf, onlyLooks } from "./looks.ts";
import { hasOption, operandsOf, optionOf } from "./options.ts";
import type { Scene } from "./scene.ts";
import { HOLE, pathOf, type Step } from "./step.ts";
import { targetsOf } from "./targets.ts";

/** The subcommands of git that leave the working tree alone. */
const GIT_LEAVES =
  /^(?:add|archive|blame|branch|cat-file|check-\S+|cherry|commit|config|count-objects|describe|diff\S*|fetch|for-each-ref|fsck|gc|grep|hash-object|help|init|log|ls-\S+|maintenance|merge-(?:base|tree)|name-rev|notes|push|range-diff|reflog|remote|rev-\S+|shortlog|show\S*|status|symbolic-ref|tag|update-\S+|verify-\S+|version|worktree)$/;
/** `stash list`, `reset --soft HEAD~`, `checkout -b fix` with no other start */
const GIT_SPARES =
  /^(?:stash (?:list|show|drop)|submodule status|apply.* --(?:check|stat)|restore --staged(?!.* (?:-W|--worktree))|reset(?!.* --(?:hard|merge|keep))|clean -\w*n|rm.* --cached|(?:checkout|switch)(?: -q)? -[bBcC] \S+$)/;
/** `eslint --fix`, `npm run lint:fix`, `make fmt test`, `jest -u`, `rubocop -a` */
const FIXES =
  / --(?:fix|write|apply|update|auto-?correct|snapshot-update|bless|alter|auto-promote)|markdownlint .*(?<= )-f\b|\w[:-](?:fix|update)\b|^(?:make|just|rake) .*\b(?:fix|fmt|format|generate)(?: |$)|(?:jest|test) .*(?<= )-u\b|go test .*-update|rubocop .*(?<= )-[aA]\b|pre-commit/;

function runChanges(step: Step, matters: (path: string) => boolean): boolean {
  const { name, args, directory } = step;
  const targets = targetsOf(step);
  if (targets?.length) return targets.some(({ path, action }) => action !== "read" && matters(path));
  if (onlyLooks(step) || !name || name === "tee") return false;
  const text = args.slice(0, 8).join(" ");
  if (name === "git") {
    if (GIT_LEAVES.test(args[0] ?? "") || GIT_SPARES.test(text)) return false;
    return matters(args[0] === "clone" && /^[/\0]/.test(args.at(-1)!) ? args.at(-1)! : directory);
  }
  if (name === "gh" || name === "glab") {
    return /^\w+ (?:checkout|clone|download|sync|merge.* (?:-d|--delete-branch))/.test(text) &&
      matters(directory);
  }
  if (name === "curl" || name === "http") {
    const saved = hasOption(args, /^(?:-[a-zA-Z]*O|--remote-name|--download)/)
      ? "."
      : optionOf(args, /^(?:-[a-zA-Z]*o|--output)$/);
    return !!saved && matters(pathOf(saved, directory));
  }

  if (!delegateOf(step) && checkerOf(step) && !FIXES.test(step.text.slice(0, 1000))) return false;
  // A program in a scratch folder reaches the project only by a path.
  return matters(directory) ||
    operandsOf([step.program, ...args]).some((word) =>
      (isRooted(word) || word.startsWith(HOLE)) && matters(word)
    );
}

/** Whether a step may have changed a file of the project, however it ended. */
export function mayChange(step: Step, { isScratch }: Scene): boolean {
  const matters = (path: string) => !isScratch(path) && !path.startsWith("/dev/") && !path.endsWith(".log");
  return step.writes.some(matters) || runChanges(step, matters);
}
