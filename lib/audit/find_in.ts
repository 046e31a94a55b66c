import type { Said } from "../model/entry.ts";
import { isBrief } from "../model/markup.ts";
import type { Fact } from "./facts.ts";
import type { Finder } from "./finder.ts";
import { isEnglish } from "./is_english.ts";

/** What the model had just after a compaction. */
export interface Context {
  encrypted: boolean;
  summary: string[];
  /** The user's messages that the host kept, and its other ones. */
  typed: string[];
  kept: string[];
  brief?: string[];
}

/** Where facts were found. Any known fact is found by a quote, and only the open ones in other words. */
export interface Findings {
  inSummary: ReadonlySet<Fact>;
  inKept: ReadonlySet<Fact>;
  inHost: ReadonlySet<Fact>;
  inBrief?: ReadonlySet<Fact>;
  /** The open facts that the host does not hold. */
  missing: Fact[];
  /** Whether the host left too little of a missing fact for it to stand there in other words. */
  isGone(fact: Fact): boolean;
  mayBeInBrief(fact: Fact): boolean;
}

/** Sorts the entries after a compaction. `supposed` stands in for a brief that is not among them. */
export function contextOf(after: readonly Said[], supposed?: string): Context {
  const textsOf = (test: (said: Said) => boolean): string[] => after.filter(test).map(({ text }) => text);
  const delivered = textsOf(({ text }) => isBrief(text));
  return {
    encrypted: after.some(({ kind }) => kind === "opaque"),
    summary: textsOf(({ kind }) => kind === "summary"),
    typed: textsOf(({ kind }) => kind === "user"),
    kept: textsOf(({ kind, text }) => !["summary", "opaque", "user"].includes(kind) && !isBrief(text)),
    brief: delivered.length > 0 ? delivered : supposed === undefined ? undefined : [supposed],
  };
}

/** Looks for facts in a context. With `keepsRequests` the host kept the user's words without writing them out. */
export function findIn(
  context: Context,
  { finder, open, keepsRequests }: { finder: Finder; open: readonly Fact[]; keepsRequests?: boolean },
): Findings {
  finder.age();
  const [summary, kept] = [finder.search(context.summary), finder.search(context.kept)];
  const brief = context.brief && finder.search(context.brief);
  const inSummary = summary.quoted.union(new Set(open.filter((fact) => summary.holds(fact))));
  const inKept = kept.quoted.union(finder.search(context.typed).quoted);
  for (const fact of open) {
    const isTyped = fact.category === "requests" || fact.category === "pins";
    if (keepsRequests && isTyped || !context.encrypted && !inSummary.has(fact) && kept.holds(fact)) {
      inKept.add(fact);
    }
  }
  const inHost = inSummary.union(inKept);
  const missing = open.filter((fact) => !inHost.has(fact));
  const inBrief = brief?.quoted.union(new Set(missing.filter((fact) => brief.holds(fact))));
  // A summary in another language may have translated a fact, and then shares none of its words.
  const inEnglish = context.summary.every(isEnglish);
  return {
    inSummary,
    inKept,
    inHost,
    inBrief,
    missing,
    isGone(fact) {
      const paraphrase = fact.category !== "files";
      return !summary.hints(fact, { paraphrase }) && !kept.hints(fact) &&
        !(paraphrase && isEnglish(fact.name) !== inEnglish);
    },
    mayBeInBrief: (fact) => Boolean(inBrief?.has(fact) || brief?.hints(fact)),
  };
}
