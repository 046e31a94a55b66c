import { subjectTerms, termsOf } from "../text/terms.ts";
import type { Category, Fact } from "./facts.ts";

/** A tree of words, in which each path spells a sign. */
interface Node {
  next?: Map<string, Node>;
  facts?: Fact[];
}

const HASH = /^[\da-f]{8,40}$/;
/** A retelling stands within one line, and within so many words of it. */
const WINDOW = 60;

/** A text as it is compared: case and punctuation do not count, nor how much of a hash is written out. */
function wordsOf(text: string): string[] {
  return termsOf(text).map((word) => word.length > 7 && HASH.test(word) ? word.slice(0, 7) : word);
}

/** What the forms of a word have in common. */
const stemOf = (word: string): string => /\d/.test(word) ? word : word.slice(0, 4);

/** Finds facts in texts, at a cost that does not grow with the number of facts. */
export class Finder {
  readonly #root: Node = {};
  readonly #gists = new WeakMap<Fact, string[][]>();
  /** The words of the texts that were searched lately. A host keeps the same messages through many compactions. */
  #words = new Map<string, string[]>();
  #olderWords = new Map<string, string[]>();

  /** Makes a fact known. Returns false if no text could show it. */
  add(fact: Fact): boolean {
    const signs = fact.signs.map(wordsOf).filter(({ length }) => length > 0);
    for (const sign of signs) {
      let node = this.#root;
      for (const word of sign) {
        node.next ??= new Map();
        if (!node.next.has(word)) node.next.set(word, {});
        node = node.next.get(word)!;
      }
      (node.facts ??= []).push(fact);
    }
    return signs.length > 0;
  }

  /** Lets go of the texts that have not been searched since the last call. */
  age(): void {
    [this.#olderWords, this.#words] = [this.#words, new Map()];
  }

  /** The known facts that some texts quote. */
  quoted(texts: readonly string[]): Set<Fact> {
    const found = new Set<Fact>();
    for (const text of texts) {
      const words = this.#words.get(text) ?? this.#olderWords.get(text) ?? wordsOf(text);
      this.#words.set(text, words);
      this.#walk(words, (fact) => found.add(fact));
    }
    return found;
  }

  /** The known facts that some texts quote, and those of some candidates that they retell with most of their words. */
  find(texts: readonly string[], candidates: readonly Fact[]): Set<Fact> {
    const found = this.quoted(texts);
    const rest = Map.groupBy(
      candidates.filter((fact) => fact.gists && !found.has(fact)),
      ({ category }) => category,
    );
    const lines = rest.size > 0 ? texts.flatMap((text) => text.split("\n")).map(wordsOf) : [];
    for (const [category, facts] of rest) {
      const windows = lines.flatMap((words) => this.#windowsOf(words, category));
      for (const fact of facts) if (this.#isRetold(fact, windows)) found.add(fact);
    }
    return found;
  }

  #walk(words: readonly string[], onQuote: (fact: Fact, start: number, end: number) => void): void {
    for (let start = 0; start < words.length; start++) {
      let node: Node | undefined = this.#root;
      for (let at = start; (node = node.next?.get(words[at] ?? "")); at++) {
        if (node.facts) { for (const fact of node.facts) onQuote(fact, start, at + 1); }
      }
    }
  }

  /** The stems of a line. The words that quote one request do not retell another, however alike the two are. */
  #windowsOf(words: readonly string[], category: Category): Set<string>[] {
    const stems = words.map(stemOf);
    this.#walk(words, (fact, start, end) => fact.category === category && stems.fill("", start, end));
    return Array.from(
      { length: Math.max(1, Math.ceil(2 * stems.length / WINDOW) - 1) },
      (_, index) => new Set(stems.slice(index * WINDOW / 2, index * WINDOW / 2 + WINDOW)),
    );
  }

  #isRetold(fact: Fact, windows: readonly Set<string>[]): boolean {
    if (!this.#gists.has(fact)) {
      this.#gists.set(fact, fact.gists!().map((gist) => [...new Set(subjectTerms(gist).map(stemOf))]));
    }
    return this.#gists.get(fact)!.some((stems) =>
      stems.length > 0 &&
      windows.some((window) => stems.reduce((held, stem) => held + +window.has(stem), 0) > stems.length / 2)
    );
  }
}
