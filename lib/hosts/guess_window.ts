import type { PointFacts } from "./hooks.ts";

const COMMON_WINDOWS = [200_000, 400_000, 1_000_000];

/** A model's window. Until a hook has heard it from the host, it is the least common one that holds the context. */
export function guessWindow({ window, tokens = 0 }: PointFacts): number {
  return window ?? COMMON_WINDOWS.find((size) => size > tokens) ?? tokens;
}
