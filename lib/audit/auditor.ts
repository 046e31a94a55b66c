import type { Said } from "../model/entry.ts";
import type { Compaction, Line, State } from "../model/handoff.ts";
import { isBrief } from "../model/markup.ts";
import { clipEnd } from "../text/clip.ts";
import { sum, tokensOf } from "../text/measure.ts";
import { CATEGORIES, type Category, type Fact, stateFacts, storyFacts } from "./facts.ts";
import { Finder } from "./finder.ts";

/** What became of one category in one compaction. */
export interface Tally {
  total: number;
  /** Null where the summary is encrypted. */
  in_summary: number | null;
  in_kept: number;
  /** In the summary or in what the host kept. */
  in_host: number;
  /** Null, like the next, where the transcript has no brief and none was worked out. */
  in_brief: number | null;
  /** In any of the three. */
  with_brief: number | null;
  /** Absent for the first time from all that really reached the model. Empty where that cannot be read. */
  lost: string[];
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
}

/** Of the requests and effects that are not lost yet, so many older ones are looked for in other words. */
const MOST_FOLLOWED = 300;

/** Audits a session's compactions, oldest first. It measures presence in the context, not whether a model obeys. */
export class Auditor {
  readonly #finder = new Finder();
  /** Every fact so far, by category and name; undefined for one that no text could show. */
  readonly #known = new Map<string, Fact | undefined>();
  readonly #told = new Set<Fact>();
  readonly #totals = new Map<Category, number>();
  readonly #lost = new Set<Fact>();
  #followed: Fact[] = [];

  /** Audits the next compaction. `supposed` stands in for a brief that is not in the transcript. */
  next({ compaction, state, lines, after, keepsRequests }: Evidence, supposed?: string): Audit {
    const finder = this.#finder;
    const fresh = this.#register(storyFacts(lines)).difference(this.#told);
    for (const fact of fresh) {
      this.#told.add(fact);
      this.#totals.set(fact.category, (this.#totals.get(fact.category) ?? 0) + 1);
    }
    const held = this.#register(stateFacts(state));
    const followed = [...this.#followed.slice(-MOST_FOLLOWED), ...fresh];
    const open = [...followed, ...held];

    const textsOf = (test: (said: Said) => boolean): string[] => after.filter(test).map(({ text }) => text);
    const encrypted = after.some(({ kind }) => kind === "opaque");
    const summary = textsOf(({ kind }) => kind === "summary");
    const delivered = textsOf(({ text }) => isBrief(text));
    const brief = delivered.length > 0 ? delivered : supposed === undefined ? undefined : [supposed];
    finder.age();
    const inSummary = finder.find(summary, open);
    const inKept = finder.find(
      textsOf(({ kind, text }) =>
        kind !== "summary" && kind !== "opaque" && kind !== "user" && !isBrief(text)
      ),
      encrypted ? [] : open.filter((fact) => !inSummary.has(fact)),
    ).union(finder.quoted(textsOf(({ kind }) => kind === "user")));
    for (const fact of keepsRequests ? open : []) {
      if (fact.category === "requests" || fact.category === "pins") inKept.add(fact);
    }
    const inHost = inSummary.union(inKept);
    const inBrief = brief && finder.find(brief, open.filter((fact) => !inHost.has(fact)));

    const conclusive = !encrypted && after.length > 0 && (brief !== undefined || !compaction.restored);
    const lost = open.filter((fact) =>
      conclusive && !this.#lost.has(fact) && !inHost.has(fact) && !(compaction.restored && inBrief?.has(fact))
    );
    for (const fact of lost) this.#lost.add(fact);
    this.#followed = followed.filter((fact) => !this.#lost.has(fact));

    const counter = (facts: Iterable<Fact>): (category: Category) => number => {
      const groups = Map.groupBy(
        [...facts].filter((fact) => held.has(fact) || this.#told.has(fact)),
        ({ category }) => category,
      );
      return (category) => groups.get(category)?.length ?? 0;
    };
    const [ofState, ofSummary, ofKept, ofHost] = [
      counter(held),
      counter(inSummary),
      counter(inKept),
      counter(inHost),
    ];
    const [ofBrief, ofAny] = inBrief ? [counter(inBrief), counter(inHost.union(inBrief))] : [];
    const tallies = CATEGORIES.map((category): [Category, Tally] => [category, {
      total: this.#totals.get(category) ?? ofState(category),
      in_summary: encrypted ? null : ofSummary(category),
      in_kept: ofKept(category),
      in_host: ofHost(category),
      in_brief: ofBrief?.(category) ?? null,
      with_brief: ofAny?.(category) ?? null,
      lost: lost.filter((fact) => fact.category === category).map(({ name }) => clipEnd(name, 200)),
    }]);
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

  /** The same facts, each as it was first met. */
  #register(facts: readonly Fact[]): Set<Fact> {
    return new Set(facts.flatMap((fact) => {
      const key = `${fact.category} ${fact.name}`;
      if (!this.#known.has(key)) this.#known.set(key, this.#finder.add(fact) ? fact : undefined);
      return this.#known.get(key) ?? [];
    }));
  }
}
