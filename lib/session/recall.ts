import type { Said } from "../model/entry.ts";
import { Failure } from "../model/failure.ts";
import type { Line } from "../model/handoff.ts";
import type { Settings } from "../model/settings.ts";
import { type Excerpt, excerptsOf, openingOf } from "../search/excerpts.ts";
import { queryOf } from "../search/query.ts";
import type { Ranker } from "../search/ranker.ts";
import type { Kind } from "../search/kinds.ts";
import { type Sourced, sourceTeller } from "../search/sources.ts";
import { storedSession } from "../store/handoffs.ts";
import { coresFor } from "../sys/cores.ts";
import { idOf } from "../text/id_of.ts";
import { scrub } from "../text/redact.ts";
import { isIntact } from "./ancestors.ts";
import type { Session } from "./locate.ts";
import { segmentsOf, spanTest } from "./read_entries.ts";
import { readSaid } from "./read_said.ts";
import { type Asked, startRanker } from "./recall_part.ts";
import { type Reading, updateRecord } from "./update_record.ts";

/** One or two words are looked up; more ask for an explanation. Three long ones print within 3,000 characters. */
const EXCERPT = { short: 500, long: 880 };

/** One reading of a session's texts. */
interface Pass {
  onSaid(said: Said, time: string): void;
  /** Reads a recorded session in a faster way, if it has one for it. */
  readFaster?(reading: Reading): Promise<boolean>;
}

/** What was found, and the record if one was needed: that says what could not be read. */
export type Recalled<T> = T & { reading?: Reading };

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
  const gone = segmentsOf({ ...session, bases }).filter((_, index) =>
    !isIntact({ bases: bases.slice(index, index + 1) })
  );
  if (gone.length === 0) return [];
  reading.loadStory?.();
  const isGone = spanTest(gone);
  return reading.handoff.story.filter(({ at }) => isGone(at));
}

/**
 * Goes through all that was said in a session and its ancestors, but for what a rewind took back. With no
 * record to name ancestors and rewinds, meeting one starts a new pass. Nothing is stored.
 */
async function scan<T extends Pass>(
  session: Session,
  { settings, newPass }: { settings: Settings; newPass(): T },
): Promise<Recalled<T>> {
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

/** Ranks a long session on all cores, in parts that begin at compactions. Returns false if it is too short for that. */
async function shareOut(
  { host, id, path }: Session,
  { reading: { handoff, cursor: { offset, bases, dead } }, ranker, ...asked }: Asked & {
    reading: Reading;
    ranker: Ranker;
  },
): Promise<boolean> {
  const cores = coresFor(offset);
  const compactions = handoff.compactions.map(({ at }) => at);
  const cuts = Array.from(
    { length: cores },
    (_, part) => compactions.findLast((at) => at <= part * offset / cores) ?? 0,
  );
  const parts = [...new Set(cuts)].map((start, index, all) => {
    const end = all[index + 1] ?? offset;
    return { host, path, size: end - start, modified: 0, start, end };
  });
  if (parts.length === 1) return false;
  await using sweep = new (await import("./sweep.ts")).Sweep(parts, {
    onProgress() {},
    onSkipped(_, reason) {
      throw new Failure(reason);
    },
  });
  for (const { value } of await sweep.run("recall", { on: parts, options: { ...asked, id, bases, dead } })) {
    ranker.absorb(value);
  }
  return true;
}

/** The best excerpts for some words or a question, of any kind or of one. */
export async function recall(
  session: Session,
  { words, limit, kind, settings }: { words: string; limit: number; kind?: Kind; settings: Settings },
): Promise<Recalled<{ excerpts: Excerpt[] }>> {
  const query = queryOf(words);
  const { ranker, reading } = await scan(session, {
    settings,
    newPass() {
      const pass = startRanker({ query, kind });
      return {
        ...pass,
        readFaster: (reading) => shareOut(session, { reading, ranker: pass.ranker, query, kind }),
      };
    },
  });
  const length = query.asks || query.stems.length > 2 ? EXCERPT.long : EXCERPT.short;
  return { excerpts: excerptsOf(ranker, { limit, length }), reading };
}

/** The latest texts of a kind, newest first. A command's output is shown with it. */
export async function recallLatest(
  session: Session,
  { limit, kind, settings }: { limit: number; kind: Kind; settings: Settings },
): Promise<Recalled<{ excerpts: Excerpt[] }>> {
  const { latest, reading } = await scan(session, {
    settings,
    newPass() {
      const latest: Sourced[] = [];
      const foundOf = sourceTeller(kind);
      const onSaid: Pass["onSaid"] = (said, time) => {
        const found = foundOf(said, time);
        // A call with no subject only waits for a command.
        const isCommand = said.kind === "user" || said.kind === "tool_call" && said.subjects.length > 0;
        if (!found || kind === "command" && !isCommand) return;
        if (latest.unshift(found) > limit) latest.pop();
      };
      return { latest, onSaid };
    },
  });
  return { excerpts: latest.map((found) => openingOf(found, EXCERPT.short)), reading };
}

/** One item, whole and redacted. */
export async function recallItem(
  session: Session,
  { id, settings }: { id: string; settings: Settings },
): Promise<Pick<Excerpt, "id" | "kind" | "time" | "text">> {
  const own = id.replace(/~\d+$/, "");
  const { found } = await scan(session, {
    settings,
    newPass() {
      const found: { said: Said; time: string }[] = [];
      const onSaid: Pass["onSaid"] = (said, time) => {
        // An id opens with its kind's letter, which spares hashing most texts.
        const mayBe = "call_id" in said || said.id || said.kind[0] === own[0];
        if (mayBe && idOf(said) === own && said.text.length > (found[0]?.said.text.length ?? -1)) {
          found.unshift({ said, time });
        }
      };
      return { found, onSaid };
    },
  });
  // The longest, as a story has only the ends of a long text.
  const [item] = found;
  if (!item) throw new Failure(`no item '${id}' in this session (try: prep-compact recall WORDS)`);
  const { said: { kind, text }, time } = item;
  return { id, kind, time, text: kind === "opaque" ? "[encrypted by the host]" : scrub(text) };
}
