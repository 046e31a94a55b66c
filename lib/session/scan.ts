import type { Said } from "../model/entry.ts";
import type { Line } from "../model/handoff.ts";
import type { Settings } from "../model/settings.ts";
import { storedSession } from "../store/handoffs.ts";
import { followMoves, isAsRead } from "./ancestors.ts";
import type { Session } from "./locate.ts";
import { segmentsOf, spanTest } from "./read_entries.ts";
import { readSaid } from "./read_said.ts";
import { type Reading, updateRecord } from "./update_record.ts";

/** One reading of a session's texts. */
export interface Pass {
  onSaid(said: Said, time: string): void;
  /** Reads a recorded session in a faster way, if it has one for it. */
  readFaster?(reading: Reading): Promise<boolean>;
}

/** What was found, and the record if one was needed: that says what could not be read. */
export type Scanned<T> = T & { reading?: Reading };

function saidOf(line: Line): Said {
  const { text } = line;
  const id = line.id || undefined;
  if (line.who === "user") return { kind: "user", via: line.via, text, id };
  if (line.who === "agent") return { kind: "assistant", final: true, text, id };
  if (line.who === "summary") return { kind: "summary", text, id };
  const relay = line.who === "report" ? { role: "report" as const, from: "", text } : undefined;
  return { kind: "context", text, id, relay };
}

/** The story of the earlier transcripts that are gone or were cut: it is all that is left of them. */
function onlyStored(session: Session, reading: Reading): Line[] {
  const { bases } = reading.cursor;
  const gone = segmentsOf({ ...session, bases }).slice(0, -1).filter((_, index) => !isAsRead(bases[index]!));
  if (gone.length === 0) return [];
  reading.loadStory?.();
  const isGone = spanTest(gone);
  return reading.handoff.story.filter(({ at }) => isGone(at));
}

/**
 * Goes through all that was said in a session and its ancestors, but for what a rewind took back. With no
 * record to name ancestors and rewinds, meeting one starts a new pass. Nothing is stored.
 */
export async function scan<T extends Pass>(
  session: Session,
  { settings, newPass }: { settings: Settings; newPass(): T },
): Promise<Scanned<T>> {
  const exists = session.host.sessions.storage.extentOf(session.path) !== undefined;
  if (exists && !(session.cached && storedSession(session.key))) {
    let [pass, linked] = [newPass(), false];
    const dead = await readSaid(session, { onSaid: pass.onSaid, onLink: () => linked = true });
    if (!linked && dead.length > 0) await readSaid(session, { onSaid: (pass = newPass()).onSaid, dead });
    if (!linked) return pass;
  }
  const reading = await updateRecord({ ...session, readOnly: true }, {
    quotes: settings.user_quotes,
    lean: exists,
  });
  await followMoves(reading.cursor);
  const { bases, dead } = reading.cursor;
  const pass = newPass();
  for (const line of exists ? onlyStored(session, reading) : reading.handoff.story) {
    pass.onSaid(saidOf(line), "");
  }
  if (exists && !await pass.readFaster?.(reading)) {
    await readSaid({ ...session, bases }, { onSaid: pass.onSaid, dead });
  }
  return { ...pass, reading };
}
