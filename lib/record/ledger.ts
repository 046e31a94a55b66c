const SCANS_BEFORE_INDEXING = 64;

/**
 * The bookkeeping that grows with a transcript: an append-only list of (key, offset) pairs, such as
 * the rows seen so far. Ordinary turns only append; the stored part is loaded at the first look-up.
 */
export class Ledger {
  /** Keys and offsets, alternating, that were added since the stored part. */
  readonly added: number[] = [];
  readonly #load: () => Float64Array;
  #stored?: Float64Array;
  #index?: Map<number, number>;
  #scans = 0;

  constructor(load: () => Float64Array = () => new Float64Array(0)) {
    this.#load = load;
  }

  /** Notes an offset under a key. */
  set(key: number, offset: number): void {
    this.added.push(key, offset);
    this.#index?.set(key, offset);
  }

  /** A new ledger with the pairs whose offsets lie before one. */
  before(end: number): Ledger {
    const ledger = new Ledger();
    for (const pairs of [this.#stored ??= this.#load(), this.added]) {
      for (let at = 0; at < pairs.length; at += 2) {
        if (pairs[at + 1]! < end) ledger.set(pairs[at]!, pairs[at + 1]!);
      }
    }
    return ledger;
  }

  /** The latest offset noted under a key. */
  get(key: number): number | undefined {
    this.#stored ??= this.#load();
    if (this.#scans++ < SCANS_BEFORE_INDEXING) return scan(this.added, key) ?? scan(this.#stored, key);
    if (!this.#index) {
      this.#index = new Map();
      for (const pairs of [this.#stored, this.added]) {
        for (let at = 0; at < pairs.length; at += 2) this.#index.set(pairs[at]!, pairs[at + 1]!);
      }
    }
    return this.#index.get(key);
  }
}

function scan(pairs: ArrayLike<number>, key: number): number | undefined {
  for (let at = pairs.length - 2; at >= 0; at -= 2) if (pairs[at] === key) return pairs[at + 1];
}
