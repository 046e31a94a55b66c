import type { Watcher } from "../../session/sweep.ts";
import { tell, writeAll } from "../../sys/stdio.ts";
import { oneLine } from "../../text/plain.ts";
import { bar, isTerminal } from "./paint.ts";

const CLEAR_LINE = "\r\x1b[K";
/** Work that takes less shows no bar at all. */
const REDRAW_MS = 100;

/** Shows on standard error how a sweep goes: what it skips, and on a terminal a bar, which is gone at the end. */
export function progressWatcher(): Watcher {
  const draws = isTerminal(2);
  let [drawn, shown] = [Date.now(), false];
  const show = (text: string): void => {
    if (shown || text) writeAll(2, CLEAR_LINE + text);
    shown = text !== "";
  };
  return {
    onProgress({ share, done, total }) {
      if (done === total) return show("");
      if (!draws || Date.now() - drawn < REDRAW_MS) return;
      drawn = Date.now();
      show(`${bar(share, 30).join("")} ${done} of ${total} sessions`);
    },
    onSkipped(what, reason) {
      show("");
      tell(`prep-compact: skipped ${oneLine(`${what}: ${reason}`)}`);
    },
  };
}
