import type { Random } from "./random.ts";

const NOUNS = ("order invoice refund customer basket price ledger webhook receipt currency discount queue " +
  "session account shipment coupon report schema index cache worker limit retry token address").split(" ");
const VERBS = "load save check build parse merge apply format send update remove count find split".split(" ");

/** Meaningless code, logs and prose with the texture of the real thing: quotes, newlines, some non-ASCII. */
export class Filler {
  readonly #random: Random;

  constructor(random: Random) {
    this.#random = random;
  }

  /** One of a few hundred source files. */
  path(): string {
    return `src/${this.#noun()}/${this.#verb()}.ts`;
  }

  /** A few words that name a piece of work. */
  task(): string {
    return `${this.#verb()} the ${this.#noun()} ${this.#noun()}`;
  }

  /** About `length` characters of sentences. */
  prose(length: number): string {
    return this.#repeat(length, () =>
      this.#random.pick([
        `Please ${this.task()} before we ${this.task()}.`,
        `The ${this.#noun()} is wrong when we ${this.#verb()} ${this.#random.between(2, 900)} of them.`,
        `Do not ${this.task()} in \`${this.path()}\`.`,
        `It should ${this.task()} — the ${this.#noun()} depends on it.\n`,
      ]), " ");
  }

  /** About `length` characters of source code. */
  code(length: number): string {
    return this.#repeat(length, () => {
      const [noun, verb] = [this.#noun(), this.#verb()];
      return `export function ${verb}_${noun}(id: string) {\n  const ${noun} = db.${this.#verb()}(id);\n` +
        `  if (!${noun}) throw new Error("cannot ${this.task()}");\n  return ${noun};\n}\n`;
    }, "\n");
  }

  /** About `length` characters of a command's output. */
  log(length: number): string {
    const line = () =>
      `${this.path()}:${this.#random.between(1, 400)}: ${this.task()} (${this.#random.hex(7)})`;
    return this.#repeat(length, line, "\n");
  }

  #noun(): string {
    return this.#random.pick(NOUNS);
  }

  #verb(): string {
    return this.#random.pick(VERBS);
  }

  #repeat(length: number, piece: () => string, separator: string): string {
    let text = piece();
    while (text.length < length) text += separator + piece();
    return text;
  }
}
