import { BUILD } from "../model/version.ts";
import type { Progress } from "../store/progress.ts";
import { loadShortlist, shortlistFlag } from "../store/shortlists.ts";
import { abridge, type Story } from "../story/shortlist.ts";
import { sum } from "../text/measure.ts";
import type { Session } from "./locate.ts";

/** A stored record's story with its older lines cut down, by way of the shortlist in the store, which it keeps up. */
export function abridgeStored({ key, readOnly }: Session, progress: Progress, deadline?: number): Story {
  const { handoff, cursor } = progress;
  const kept = progress.loadStory && loadShortlist(key, cursor.saved);
  if (!kept) progress.loadStory?.();
  const rest = [...kept?.rest ?? [], ...handoff.story];
  const result = abridge({ story: [...kept?.lines ?? [], ...rest], abridged: kept?.abridged }, deadline);

  const { story, abridged } = result;
  const cut = (abridged?.covers ?? 0) - (kept?.abridged.covers ?? 0);
  if (abridged && cut > 0 && !readOnly) {
    const bytes = sum(rest.slice(0, cut), (line) => Buffer.byteLength(JSON.stringify(line)) + 1);
    const next = { bytes: (kept?.next.bytes ?? 0) + bytes, line: JSON.stringify(rest[cut]) };
    shortlistFlag(key).set({ build: BUILD, lines: story.slice(0, abridged.lines), abridged, next });
  }
  return result;
}
