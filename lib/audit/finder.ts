import { termsOf } from "../text/terms.ts";
import type { Fact } from "./facts.ts";
import { type Quote, Search } from "./search.ts";

/** A tree of words, in which each path spells a sign. */
interface Node {
  next?: Map<string, Node>;
  facts?: Fact[];
}

const HASH = /^[\da-f]{8,40}$/;
/** So many words before a file's name may hold its folder, which a list names once for several files. */
const NEAR = 100;
/** A heading belongs with the line after it: `## Branch`, `refactor`. */
const HEADING = /^(#{1,6} .{1,40})\r?\n/gm;

/** A text as it is compared: case and punctuation do not count, nor how much of a hash is written out. */
function wordsOf(text: string): string[] {
  return termsOf(text.replace(/#(?=\d)/g, " number ")).map((word) =>
    word.length > 7 && HASH.test(word) ? word.slice(0, 7) : word
  );
}

/** Finds facts in texts, at a cost that does not grow with the number of facts. */
export class Finder {
  readonly #root: Node = {};
  /** The words of the lines that were searched lately. Kept messages and briefs repeat through many compactions. */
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

  /** Lets go of the lines that have not been searched since the last call. */
  age(): void {
    [this.#olderWords, this.#words] = [this.#words, new Map()];
  }

  /** Reads some texts, for asking what they hold. */
  search(texts: readonly string[]): Search {
    const words: string[] = [];
    const lineEnds = texts.flatMap((text) => text.replace(HEADING, "$1 ").split("\n")).map((line) => {
      const own = this.#words.get(line) ?? this.#olderWords.get(line) ?? wordsOf(line);
      this.#words.set(line, own);
      for (const word of own) words.push(word);
      return words.length;
    });
    const quotes: Quote[] = [];
    for (let start = 0, line = 0; start < words.length; start++) {
      while (lineEnds[line]! <= start) line++;
      const isPlaced = ({ beside }: Fact): boolean => {
        if (!beside) return true;
        const near = words.slice(Math.max(lineEnds[line - 1] ?? 0, start - NEAR), start);
        return wordsOf(beside).every((word) => near.includes(word));
      };
      let node: Node | undefined = this.#root;
      for (let at = start; (node = node.next?.get(words[at] ?? "")); at++) {
        for (const fact of node.facts?.filter(isPlaced) ?? []) quotes.push({ fact, start, end: at + 1 });
      }
    }
    return new Search({ words, lineEnds, quotes });
  }
}
