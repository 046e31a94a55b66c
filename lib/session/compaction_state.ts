import { Flag } from "../store/flags.ts";
import { isAlive } from "../sys/is_alive.ts";
import { sleep } from "../sys/sleep.ts";
import { compactedWithin } from "./gauge.ts";
import type { Session } from "./locate.ts";

/**
 * What the hooks of one compaction know of each other.
 *
 *     at rest ── handOver ──► handed over      a provider has ruled, and left it to the host
 *     either ─── begin ─────► under way        the host compacts, or takes our replacement
 *     under way ─ restore ──► restoring        one hook composes the brief, and the others deliver their parts of it
 *     any ────── end ───────► at rest
 */
type Phase = { phase: "handed_over" } | ({ phase: "under_way" } & UnderWay);

/** What the restoring hooks need to know of a compaction. */
export interface UnderWay {
  /** What the new history holds word for word. */
  held?: string[];
  /** A new history that waits for the host to reset its context, at a position or later. */
  replacement?: { text: string; offset: number };
  /** The transcript was read after its lag had passed. */
  caughtUp?: boolean;
}

/** The hook that composes, the position at which its reading ends, and what it made once it is done. */
interface Restoring<Made> {
  pid: number;
  until: number;
  made?: Made;
}

/** Hooks that follow each other within this time belong to the same compaction. */
const SAME_COMPACTION_MS = 5000;
const POLL_MS = 2;

/** The state of a session's compaction. With no store to keep it in, every hook finds it at rest and works alone. */
export class CompactionState<Made = unknown> {
  readonly #phase: Flag<Phase>;
  readonly #restoring: Flag<Restoring<Made>>;

  constructor(readonly session: Session) {
    this.#phase = new Flag(session.key, "compaction");
    this.#restoring = new Flag(session.key, "restoring");
  }

  /** Whether a provider has just ruled on the compaction that a hook now hears of. */
  get isHandedOver(): boolean {
    return this.#phase.age < SAME_COMPACTION_MS && this.#phase.get()?.phase === "handed_over";
  }

  /** The compaction that is under way. */
  get underWay(): UnderWay | undefined {
    const state = this.#phase.get();
    return state?.phase === "under_way" ? state : undefined;
  }

  /** Waits until the previous compaction is in the transcript: a host may write it after its hooks. */
  awaitPrevious(): Promise<void> {
    return sleep(this.session.host.hooks.lagMs - this.#restoring.age);
  }

  handOver(): void {
    this.#phase.set({ phase: "handed_over" });
  }

  begin(known: UnderWay = {}): void {
    this.#phase.set({ phase: "under_way", ...known });
    this.#restoring.clear();
  }

  end(): void {
    this.#phase.clear();
    this.#restoring.clear();
  }

  /**
   * What `compose` makes, the same for all hooks that ask at once. Where that may not be stored, each
   * composes for itself, from a reading that ends at the same position.
   */
  async restore(
    compose: (until?: number) => Promise<Made>,
    { mayStore }: { mayStore: boolean },
  ): Promise<Made> {
    const { host: { hooks, sessions }, path } = this.session;
    const compaction = this.underWay;
    if (!compaction || hooks.delivery.parts === 1) return compose();
    if (!compaction.caughtUp) await sleep(hooks.lagMs - this.#phase.age);
    const size = sessions.storage.extentOf(path)?.size ?? 0;
    const mine = { pid: process.pid, until: size };
    if (this.#restoring.setOnce(mine)) {
      const made = await compose(size);
      if (mayStore) this.#restoring.set({ ...mine, made });
      return made;
    }

    for (;; await sleep(POLL_MS)) {
      const other = this.#restoring.get();
      const { age } = this.#restoring;
      const composing = other && !other.made && mayStore && age < hooks.patienceMs + SAME_COMPACTION_MS;
      if (composing && isAlive(other.pid)) continue;
      const latest = this.#restoring.get();
      const current = latest && age < SAME_COMPACTION_MS &&
        !compactedWithin(this.session, { start: latest.until, end: size });
      return current ? latest.made ?? compose(latest.until) : compose();
    }
  }
}
