import { type Glance, glanceAt, startOf } from "../session/glance.ts";
import { allTranscripts } from "../session/listing.ts";
import { oneLine } from "../text/plain.ts";
import { renderSessions } from "./render/sessions.ts";

const MOST_LISTED = 20;

/** Lists some sessions as `sessions` does, and by its id alone one whose transcript is gone. */
export async function describeIds(ids: readonly string[]): Promise<string> {
  const rest = new Set(ids);
  const glances: Glance[] = [];
  for (const found of allTranscripts()) {
    if (glances.length === MOST_LISTED) break;
    const start = ids.some((id) => found.path.includes(id)) && await startOf(found).catch(() => undefined);
    if (start && rest.delete(start.id)) glances.push(await glanceAt(found, start));
  }
  const bare = [...rest].slice(0, MOST_LISTED - glances.length).map(oneLine);
  const more = rest.size > bare.length ? `and ${rest.size - bare.length} more` : "";
  return [renderSessions(glances), ...bare, more].filter(Boolean).join("\n");
}
