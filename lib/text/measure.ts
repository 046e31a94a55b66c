/** How one host counts, and near enough for the others. */
export const BYTES_PER_TOKEN = 4;

/** About what a screenshot costs. */
export const IMAGE_TOKENS = 1500;

/** An estimate of a text's size in tokens. */
export function tokensOf(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

/** The sum of one figure over a list. */
export function sum<T>(list: readonly T[], figure: (element: T) => number): number {
  return list.reduce((total, element) => total + figure(element), 0);
}

/** A count with its noun: "1 file", "2 files". */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** A token count at a glance: "950", "183k", "1.2M". */
export function roughly(count: number): string {
  if (count < 1000) return String(Math.round(count));
  return count < 999_500 ? `${Math.round(count / 1000)}k` : `${(count / 1e6).toFixed(1)}M`;
}

/** How long ago a time was, at a glance: "40s", "5m", "3h", "12d". */
export function ageOf(time: number): string {
  const seconds = Math.max(0, Date.now() - time) / 1000;
  const [length, unit] = seconds < 60
    ? [1, "s"]
    : seconds < 3600
    ? [60, "m"]
    : seconds < 86_400
    ? [3600, "h"]
    : [86_400, "d"];
  return `${Math.floor(seconds / length)}${unit}`;
}
