import type { Said } from "../model/entry.ts";
import type { Compaction, Line, State } from "../model/handoff.ts";
import { clipEnd } from "../text/clip.ts";
import { sum, tokensOf } from "../text/measure.ts";
import { CATEGORIES, type Category, type Fact, stateFacts, storyFacts } from "./facts.ts";
import { contextOf, findIn } from "./find_in.ts";
import { Finder } from "./finder.ts";

/** A thing is `missing` where it is not found, and `gone` where nothing distinctive of it is left either. */
const MILESTONES = ["compared", "missing", "gone", "missing_with_brief", "gone_with_brief"] as const;

/** Something that can befall a thing in a compaction whose summary and brief are both known. */
export type Milestone = typeof MILESTONES[number];

/** What became of one category in one compaction. */
export interface Tally {
  total: number;
  /** Null where the summary is encrypted. */
  in_summary: number | null;
  in_kept: number;
  /** In the summary or in what the host kept. */
  in_host: number;
  /** Not there, and nothing distinctive of it is either. What is in neither count may have been reworded. */
  gone: number;
  /** Null, like the next, where the transcript has no brief and none was worked out. */
  in_brief: number | null;
  /** In any of the three. */
  with_brief: number | null;
  /** Gone for the first time from all that really reached the model. Empty where that cannot be read. */
  lost: string[];
  /** What happened here for the first time, so that a sum over compactions counts each thing once. */
  first: Record<Milestone, number>;
}

/** What one compaction kept and lost. */
export interface Audit extends Record<Category, Tally>, Pick<Compaction, "trigger" | "tokens_before"> {
  summary: "readable" | "encrypted" | "none";
  /** Whether the transcript shows all that reached the model, so that something can be called lost. */
  conclusive: boolean;
  brief: "delivered" | "not_delivered";
  summary_tokens: number | null;
  brief_tokens: number | null;
}

/** One compaction, from both sides. */
export interface Evidence {
  compaction: Compaction;
  /** What held just before it. */
  state: State;
  /** What the story had gained since the compaction before. */
  lines: readonly Line[];
  after: readonly Said[];
  /** The host kept the user's messages too, without writing them out. */
  keepsRequests?: boolean;
  /** The host kept some rows in place, to follow a summary. */
  keepsRows?: boolean;
}

/** Of the requests and effects that are not lost yet, so many older ones are looked for in other words. */
const MOST_FOLLOWED = 300;

function eachMilestone<T>(value: (milestone: Milestone) => T): Record<Milestone, T> {
  return Object.fromEntries(MILESTONES.map((name) => [name, value(name)])) as Record<Milestone, T>;
}

/** Audits a session's compactions, oldest first. It measures presence in the context, not whether a model obeys. */
export class Auditor {
  readonly #finder = new Finder();
  /** Every fact so far, by category and name; undefined for one that no text could show. */
  readonly #known = new Map<string, Fact | undefined>();
  readonly #told = new Set<Fact>();
  readonly #totals = new Map<Category, number>();
  readonly #lost = new Set<Fact>();
  readonly #reached = eachMilestone(() => new Set<Fact>());
  /** The requests and effects of which the host once left nothing. */
  readonly #dropped = new Map<Category, Set<Fact>>(CATEGORIES.map((category) => [category, new Set()]));
  #followed: Fact[] = [];
  /** Those that the host dropped and every brief since has held. */
  #carried: Fact[] = [];

  /** Audits the next compaction. `supposed` stands in for a brief that is not in the transcript. */
  next(evidence: Evidence, supposed?: string): Audit {
    const { compaction, state, lines, after } = evidence;
    const fresh = [...this.#register(storyFacts(lines))].filter((fact) => !this.#told.has(fact));
    for (const fact of fresh) {
      this.#told.add(fact);
      this.#totals.set(fact.category, (this.#totals.get(fact.category) ?? 0) + 1);
    }
    const held = this.#register(stateFacts(state));
    const followed = [...this.#followed.slice(-MOST_FOLLOWED), ...fresh];
    const open = [...new Set([...followed, ...this.#carried, ...held])];

    const context = contextOf(after, supposed);
    const { encrypted, summary, brief } = context;
    const isCutOff = after.length === 0 || evidence.keepsRows && summary.length === 0;
    const conclusive = !encrypted && !isCutOff && (brief !== undefined || !compaction.restored);
    const found = findIn(context, { finder: this.#finder, open, keepsRequests: evidence.keepsRequests });
    const { inHost, inBrief, missing } = found;
    const gone = conclusive ? missing.filter(found.isGone) : [];
    const lost = gone.filter((fact) =>
      !this.#lost.has(fact) && !(compaction.restored && found.mayBeInBrief(fact))
    );

    const unbriefed = (fact: Fact): boolean => !inBrief?.has(fact);
    const firsts = this.#reach(
      conclusive && brief
        ? {
          compared: open,
          missing,
          gone,
          missing_with_brief: missing.filter(unbriefed),
          gone_with_brief: gone.filter(unbriefed),
        }
        : {},
    );
    for (const fact of lost) this.#lost.add(fact);
    for (const fact of gone) if (this.#told.has(fact)) this.#dropped.get(fact.category)!.add(fact);
    this.#followed = followed.filter((fact) => !this.#lost.has(fact));

    const inAny = inBrief && inHost.union(inBrief);
    const tallies = CATEGORIES.map((category): [Category, Tally] => {
      const those = (facts: Iterable<Fact>): Fact[] =>
        [...facts].filter((fact) => fact.category === category && (held.has(fact) || this.#told.has(fact)));
      const count = (facts: Iterable<Fact>): number => those(facts).length;
      const dropped = this.#dropped.get(category)!;
      const goneEarlier = dropped.size -
        those([...inHost, ...gone]).filter((fact) => dropped.has(fact)).length;
      return [category, {
        total: this.#totals.get(category) ?? count(held),
        in_summary: encrypted ? null : count(found.inSummary),
        in_kept: count(found.inKept),
        in_host: count(inHost),
        gone: conclusive ? count(gone) + goneEarlier : 0,
        in_brief: inBrief ? count(inBrief) : null,
        with_brief: inAny ? count(inAny) : null,
        lost: those(lost).map(({ name }) => clipEnd(name, 200)),
        first: eachMilestone((name) => count(firsts[name])),
      }];
    });
    return {
      trigger: compaction.trigger,
      tokens_before: compaction.tokens_before,
      summary: encrypted ? "encrypted" : summary.length > 0 ? "readable" : "none",
      conclusive,
      brief: compaction.restored ? "delivered" : "not_delivered",
      summary_tokens: encrypted ? null : sum(summary, tokensOf),
      brief_tokens: brief ? sum(brief, tokensOf) : null,
      ...Object.fromEntries(tallies) as Record<Category, Tally>,
    };
  }

  /** Notes what befell some facts, and returns those that it befell for the first time. */
  #reach(befallen: Partial<Record<Milestone, Fact[]>>): Record<Milestone, Fact[]> {
    const reached = this.#reached;
    // What was lost where no brief is known stays out of the comparison.
    const counts = (fact: Fact): boolean => reached.compared.has(fact) || !this.#lost.has(fact);
    const firsts = eachMilestone((name) =>
      befallen[name]?.filter((fact) => counts(fact) && !reached[name].has(fact)) ?? []
    );
    for (const name of MILESTONES) for (const fact of firsts[name]) reached[name].add(fact);
    this.#carried = [...this.#carried, ...firsts.gone]
      .filter((fact) => this.#told.has(fact) && !reached.gone_with_brief.has(fact));
    return firsts;
  }

  /** The same facts, each as it was first met. */
  #register(facts: readonly Fact[]): Set<Fact> {
    return new Set(facts.flatMap((fact) => {
      const key = `${fact.category} ${fact.name}`;
      if (!this.#known.has(key)) this.#known.set(key, this.#finder.add(fact) ? fact : undefined);
      return this.#known.get(key) ?? [];
    }));
  }
}
