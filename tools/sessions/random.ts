import { createHash } from "node:crypto";

/** Repeatable choices. */
export interface Random {
  /** A number from 0 up to, but not including, 1. */
  next(): number;
  /** A whole number from `low` to `high`, both included. */
  between(low: number, high: number): number;
  pick<T>(choices: readonly T[]): T;
  hex(digits: number): string;
  uuid(): string;
}

/** Choices that depend on the seed alone. They come in blocks of SHAKE-256, so ids do not repeat. */
export function seeded(seed: string): Random {
  let blocks = 0;
  let block = createHash("sha256").digest().subarray(0, 0);
  const take = (bytes: number) => {
    if (block.length < bytes) {
      block = createHash("shake256", { outputLength: 4096 }).update(`${seed}:${blocks++}`).digest();
    }
    const taken = block.subarray(0, bytes);
    block = block.subarray(bytes);
    return taken;
  };
  const next = () => take(4).readUInt32LE() / 2 ** 32;
  const between = (low: number, high: number) => low + Math.floor(next() * (high - low + 1));
  const hex = (digits: number) => take(Math.ceil(digits / 2)).toString("hex").slice(0, digits);
  return {
    next,
    between,
    hex,
    pick: (choices) => choices[between(0, choices.length - 1)]!,
    uuid: () => `${hex(8)}-${hex(4)}-4${hex(3)}-a${hex(3)}-${hex(12)}`,
  };
}
