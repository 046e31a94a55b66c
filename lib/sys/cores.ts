import { availableParallelism } from "node:os";

/** Less than this is read before another process has started. */
const BYTES_PER_CORE = 16e6;
const MOST_CORES = 8;

/** How many cores are worth using to read so many bytes. */
export function coresFor(bytes: number): number {
  return Math.max(1, Math.min(availableParallelism(), MOST_CORES, Math.floor(bytes / BYTES_PER_CORE)));
}
