/** A stretch of a text to remove. */
export interface Secret {
  start: number;
  end: number;
  /** Whether it can be nothing else, so that even a pin loses it. */
  sure: boolean;
}
