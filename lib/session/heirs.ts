import { storedKeys } from "../store/cleanup.ts";
import { loadProgress } from "../store/handoffs.ts";

/** The other sessions whose stored records have taken in a session's. */
export function storedHeirs(id: string): string[] {
  return storedKeys("").flatMap((key) => {
    try {
      const stored = loadProgress(key);
      const inherits = stored?.cursor.bases.some(({ session }) => session === id);
      return stored && inherits && stored.handoff.session_id !== id ? [stored.handoff.session_id] : [];
    } catch {
      // A record that cannot be read must not hide the others.
      return [];
    }
  }).sort();
}
