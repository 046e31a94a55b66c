import { takeBack } from "../record/take_back.ts";
import { detach } from "../store/handoffs.ts";
import type { Progress } from "../store/progress.ts";
import { isIntact, withAncestor } from "./ancestors.ts";
import { type FoldOptions, foldPass, freshProgress } from "./fold.ts";
import type { Session } from "./locate.ts";

/** Takes the rewinds that a pass has noted out of a handoff, without folding it anew. */
export function takeRewindsBack(progress: Progress): void {
  const { handoff, cursor } = progress;
  if (cursor.rewound.length > 0) detach(progress);
  for (const span of cursor.rewound.splice(0)) {
    takeBack(handoff, span);
    cursor.dead.push(span);
  }
}

/**
 * Folds the rest of a session into some progress, by default all of it. Neither an ancestor nor a rewind
 * can be worked into a fold afterwards, so one pass finds them and the next starts again with that known.
 */
export async function foldChain(
  session: Session,
  { from = freshProgress(session), ...options }: FoldOptions & { from?: Progress } = {},
): Promise<{ progress: Progress; done: boolean }> {
  for (let progress = from;;) {
    const { cursor, cursor: { bases, links, quotes } } = progress;
    const begun = cursor.offset > 0;
    const isIrreplaceable = (): boolean => begun && !isIntact(cursor);
    const end = await foldPass(session, progress, { ...options, isIrreplaceable });
    if (end.why === "link") progress = await withAncestor(session, { cursor, met: end.met });
    else if (end.why === "deadline" || cursor.rewound.length === 0) {
      return { progress, done: end.why === "end" };
    } else if (isIrreplaceable()) takeRewindsBack(progress);
    else progress = freshProgress(session, { bases, links, dead: [...cursor.dead, ...cursor.rewound] });
    progress.cursor.quotes = quotes;
    if (end.why === "link" && Date.now() > (options.deadline ?? Infinity)) return { progress, done: false };
  }
}
