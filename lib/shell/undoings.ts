import { counted } from "../text/measure.ts";
import { hasOption, operandsOf } from "./options.ts";
import type { Claim, Scene } from "./scene.ts";
import { isGit, isKnown, type Step } from "./step.ts";

/** `HEAD~2`, `HEAD^^`, `@~` */
const ANCESTOR = /^(?:HEAD|@)(?:~(\d*)|(\^+))$/;
/** With `--mixed`, the default, any other word may be a file that is only unstaged. */
const REVISION = /^(?:[\da-f]{7,40}|ORIG_HEAD|(?:origin|upstream)\/\S+|(?:HEAD)?@\{\w+\})$/;

function ofReset({ args }: Step): string | undefined {
  const [, target, ...paths] = operandsOf(args);
  if (!isKnown(target) || paths.length > 0 || hasOption(args, /^(?:-p|--patch)$/) || args.includes("--")) {
    return;
  }
  const mode = args.find((arg) => /^--(?:soft|hard|merge|keep)$/.test(arg));
  const [isAncestor, number, carets] = ANCESTOR.exec(target) ?? [];
  if (isAncestor) {
    const commits = counted(carets?.length ?? Number(number || 1), "commit");
    return `took back ${commits} with git reset ${mode ?? "--mixed"}`;
  }
  const moves = mode ? !/^(?:HEAD|@)$/.test(target) : REVISION.test(target);
  return moves ? `reset the branch to ${target} with git reset ${mode ?? "--mixed"}` : undefined;
}

function ofDeletion({ args }: Step): string | undefined {
  const [noun, ...names] = operandsOf(args);
  const deletes = hasOption(args, /^(?:-f?[dD]f?|--delete)$/) && !hasOption(args, /^(?:-r|--remotes)$/);
  return deletes && names.length > 0 && names.every(isKnown)
    ? `deleted ${noun} ${names.join(", ")}`
    : undefined;
}

/** The commits, branches and tags that a line took back. Untold, they would still read as done. */
export function undoingClaims({ steps, isScratch }: Scene): Claim[] {
  return steps.filter(({ directory }) => !isScratch(directory)).flatMap((step): Claim[] => {
    const text = isGit(step, "reset")
      ? ofReset(step)
      : isGit(step, "branch", "tag")
      ? ofDeletion(step)
      : undefined;
    return text ? [{ step, effect: { kind: "undoing", text } }] : [];
  });
}
