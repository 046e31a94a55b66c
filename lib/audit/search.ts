import { subjectTerms } from "../text/terms.ts";
import { type Clue, rootOf } from "./clues.ts";
import type { Category, Fact } from "./facts.ts";

/** The words, from `start` up to `end`, that quote a fact. */
export interface Quote {
  fact: Fact;
  start: number;
  end: number;
}

/** Some texts as one run of words, with where each line ends and what they quote. */
export interface Wording {
  words: readonly string[];
  lineEnds: readonly number[];
  quotes: readonly Quote[];
}

/** For each form of a word, the windows that it stands in. */
type Index = Map<string, number[]>;
type Form = (word: string) => string;

/** A retelling stands within one line, and within so many words of it. */
const WINDOW = 60;

/** A rougher form than the root: a retelling needs most of a passage's, so chance does little. */
const stemOf: Form = (word) => word.length <= 4 || /\d/.test(word) ? word : word.slice(0, 4);

/** A fact is sought in many compactions, and is taken apart once. */
const gists = new WeakMap<Fact, string[][]>();
const clues = new WeakMap<Fact, Clue[]>();

/** Whether some window has at least so many of some forms. */
function meet(index: Index, { forms, least }: { forms: readonly string[]; least: number }): boolean {
  const lists = forms.map((form) => index.get(form)).filter((list) => list !== undefined);
  if (lists.length < least) return false;
  const counts: number[] = [];
  return lists.some((windows) => windows.some((at) => (counts[at] = (counts[at] ?? 0) + 1) >= least));
}

/** What some texts hold. */
export class Search {
  /** The known facts that they quote. */
  readonly quoted: ReadonlySet<Fact>;
  readonly #wording: Wording;
  readonly #quotes: Map<Category, Quote[]>;
  readonly #indexes = new Map<Form, Map<Quote[] | undefined, Index>>([[stemOf, new Map()], [
    rootOf,
    new Map(),
  ]]);

  constructor(wording: Wording) {
    this.#wording = wording;
    this.#quotes = Map.groupBy(wording.quotes, ({ fact }) => fact.category);
    this.quoted = new Set(wording.quotes.map(({ fact }) => fact));
  }

  /** Whether they quote a fact, or one line has most of its words. */
  holds(fact: Fact): boolean {
    if (this.quoted.has(fact)) return true;
    if (!gists.has(fact)) {
      gists.set(fact, (fact.gists?.() ?? []).map((gist) => [...new Set(subjectTerms(gist).map(stemOf))]));
    }
    return gists.get(fact)!.some((forms) =>
      meet(this.#index(stemOf, fact), { forms, least: (forms.length >> 1) + 1 })
    );
  }

  /**
   * Whether they may say a fact in other words. Where they `paraphrase`, any distinctive word of it may do so.
   * Elsewhere, as in a tool's output, it takes two of one passage on one line, or the only one.
   */
  hints(fact: Fact, { paraphrase = false } = {}): boolean {
    if (!clues.has(fact)) clues.set(fact, fact.clues());
    const index = this.#index(rootOf, fact);
    return clues.get(fact)!.some((forms) =>
      meet(index, { forms, least: paraphrase || forms.length < 2 ? 1 : 2 })
    );
  }

  /** The words that quote one request do not retell another, however alike the two are, and so are left out. */
  #index(formOf: Form, { category }: Fact): Index {
    const [indexes, quotes] = [this.#indexes.get(formOf)!, this.#quotes.get(category)];
    if (indexes.has(quotes)) return indexes.get(quotes)!;
    const forms = this.#wording.words.map(formOf);
    for (const { start, end } of quotes ?? []) forms.fill("", start, end);
    const index: Index = new Map();
    let [start, window] = [0, 0];
    for (const end of this.#wording.lineEnds) {
      do {
        for (const form of new Set(forms.slice(start, Math.min(end, start + WINDOW)))) {
          if (!index.get(form)?.push(window)) index.set(form, [window]);
        }
        window++;
      } while ((start += WINDOW / 2) + WINDOW / 2 < end);
      start = end;
    }
    indexes.set(quotes, index);
    return index;
  }
}
