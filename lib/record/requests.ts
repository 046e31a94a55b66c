import { clipMiddle } from "../text/clip.ts";
import { fitWords } from "../text/fit_words.ts";
import { passagesOf } from "../text/passages.ts";

const KEPT_WHOLE = 12_000;
const LEAST_OF_PASTE = 600;
const LONGEST_REQUEST = 24_000;

/** Of a longer message, only the two ends are looked at. */
export const LONGEST_READ = 1_000_000;

/** A message as we store it: pastes lose their middles first, so that the words between them stay. */
export function clipRequest(text: string): string {
  if (text.length <= KEPT_WHOLE) return text;
  const passages = passagesOf(text);
  const pastes = passages.filter(({ text, pasted }) => pasted && text.length > LEAST_OF_PASTE).length;
  const share = Math.max(LEAST_OF_PASTE, Math.floor(KEPT_WHOLE / 2 / pastes));
  const clipped = passages.map(({ text, pasted }) => pasted ? clipMiddle(text, share) : text).join("");
  if (clipped.length <= LONGEST_REQUEST) return clipped;
  return fitWords([clipped])(LONGEST_REQUEST)[0] || clipMiddle(clipped, KEPT_WHOLE);
}
