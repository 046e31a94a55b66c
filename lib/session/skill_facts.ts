import { composeDraft } from "../brief/draft.ts";
import type { Settings } from "../model/settings.ts";
import { inert, oneLine } from "../text/plain.ts";
import { briefFor } from "./brief_for.ts";
import type { Session } from "./locate.ts";
import { readSession } from "./read_session.ts";

/** The skill runs when the context is nearly full, and one hook must carry the facts. */
const MOST_BYTES = 9800;

/** What the skill starts from: the draft, and a short brief. */
export async function skillFacts(
  session: Session,
  { settings, deadline }: { settings: Settings; deadline: number },
): Promise<string> {
  const reading = await readSession(session, { settings, deadline, abridged: true });
  const opening = inert(
    `In this one reply, only write the line: the user decides when to compact and when to go on.\nSession ${
      oneLine(session.id)
    } of ${session.host.title}. Its draft so far:\n${composeDraft(reading.handoff)}\n`,
  );
  const room = Math.max(2000, MOST_BYTES - Buffer.byteLength(opening));
  const { parts } = await briefFor(session, {
    reading,
    settings,
    parts: 1,
    characters: room,
    bytes: room,
    tag: "prep-compact-facts",
    occasion: "Facts from this session's transcript, as they stood when the skill was invoked.",
  });
  return [opening, ...parts].join("\n");
}
