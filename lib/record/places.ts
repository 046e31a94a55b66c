import type { Fact } from "../model/entry.ts";
import type { Handoff } from "../model/handoff.ts";
import type { Place } from "../shell/deeds.ts";
import { isSamePath, isWithin, withSlashes } from "../text/paths.ts";
import { scrubWithin } from "../text/redact.ts";
import { type Checkout, type Memo, remember } from "./memo.ts";

/** `/shop/.tool/worktrees/tax`: the hosts keep each worktree in one folder, with no slash in its name. */
const HOST_WORKTREE = /^.*\/\.\w+\/worktrees\/[^/]+/;

/** The part of the fold that follows where the work is being done. */
export class Places {
  constructor(readonly handoff: Handoff, readonly memo: Memo) {}

  /** The worktrees that are known to belong to the work. */
  get worktrees(): string[] {
    return this.memo.checkouts.filter(({ worktree }) => worktree).map(({ directory }) => directory);
  }

  /** The host says where the session is. */
  move({ cwd: raw, branch, worktree }: Extract<Fact, { kind: "place" }>): void {
    const { handoff, memo } = this;
    const cwd = raw && raw !== handoff.cwd ? scrubWithin(raw, 4096) : handoff.cwd;
    if (cwd !== handoff.cwd || worktree === "" && !this.#checkoutOf(memo.working ?? "")?.worktree) {
      memo.working = undefined;
    }
    handoff.cwd = cwd;
    if (raw && cwd) memo.startedIn ??= cwd;
    if (worktree) this.learn({ directory: worktree, worktree: true, worked: true });
    if (cwd && branch !== undefined) this.learn({ directory: cwd, branch });
    this.#show();
  }

  /** A command shows something about a directory. */
  learn({ branch, worktree, removed, worked, ...place }: Place): void {
    const { memo } = this;
    const directory = scrubWithin(place.directory, 4096);
    if (removed) {
      memo.checkouts = memo.checkouts.filter((checkout) => !isWithin(checkout.directory, directory));
    } else if (branch !== undefined || worktree) {
      const own = worktree
        ? { directory, worktree }
        : this.#checkoutOf(directory) ?? (branch ? { directory } : undefined);
      const known = memo.checkouts.find((checkout) => isSamePath(checkout.directory, own?.directory));
      if (own && !known) remember(memo.checkouts, own);
      Object.assign(
        known ?? own ?? {},
        worktree && { worktree },
        branch !== undefined && { branch: scrubWithin(branch, 300) },
      );
    }
    if (worked && !removed) this.workIn(directory);
    else this.#show();
  }

  /** Work is done on a path. Outside every checkout, as on a plan or a scratch file, that moves nothing. */
  workIn(path: string): void {
    // All of a repository's worktrees share this folder.
    if (/[\\/]\.git(?:[\\/]|$)/.test(path)) return;
    this.memo.working = this.#checkoutOf(path)?.directory ?? this.memo.working;
    this.#show();
  }

  #checkoutOf(path: string): Checkout | undefined {
    const around = this.memo.checkouts.filter(({ directory }) => isWithin(path, directory))
      .sort((a, b) => a.directory.length - b.directory.length);
    const known = around.findLast(({ worktree }) => worktree);
    if (known || !path.includes("worktrees")) return known ?? around[0];
    const length = HOST_WORKTREE.exec(withSlashes(path))?.[0].length;
    if (length) return { directory: path.slice(0, length), worktree: true };
    // A folder under `.worktrees` may be named after a branch, slashes and all, so where its root lies is unknown.
    if (!withSlashes(path).includes("/.worktrees/")) return around[0];
    const { cwd } = this.handoff;
    const isOwn = cwd && isWithin(path, cwd) && withSlashes(cwd).includes("/.worktrees/");
    return isOwn
      ? { directory: cwd, worktree: true }
      : around.findLast(({ directory }) => directory.includes(".worktrees")) ?? { directory: path };
  }

  #show(): void {
    const { handoff, memo } = this;
    const own = this.#checkoutOf(handoff.cwd ?? "");
    const checkout = memo.working ? this.#checkoutOf(memo.working) ?? own : own;
    handoff.branch = checkout?.branch || null;
    handoff.worktree = checkout?.worktree ? checkout.directory : null;
    handoff.work_directory = checkout && checkout.directory !== own?.directory ? checkout.directory : null;
  }
}
