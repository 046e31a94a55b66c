/** A 52-bit hash for telling ids and texts apart. It is fast, stable across releases, and not secure. */
export function hash(text: string): number {
  let low = 0x811c9dc5;
  let high = text.length;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    low = Math.imul(low ^ unit, 0x01000193);
    high = Math.imul(high + unit, 0x9e3779b1);
    high ^= high >>> 15;
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0);
}

/** Eight letters and digits that stand for a text. */
export function shortHash(text: string): string {
  return (hash(text) % 36 ** 8).toString(36).padStart(8, "0");
}
