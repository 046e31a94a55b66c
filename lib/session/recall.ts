import { type Excerpt, Search } from "../brief/search.ts";
import { type Compacted, isSaid, type Said } from "../model/entry.ts";
import { Failure } from "../model/failure.ts";
import { asText } from "../model/json.ts";
import { isBrief, isGateSummary } from "../model/markup.ts";
import type { Settings } from "../model/settings.ts";
import { entriesIn } from "../record/live_history.ts";
import { isIntact } from "./ancestors.ts";
import { idOf } from "../text/id_of.ts";
import { scrub } from "../text/redact.ts";
import type { Session } from "./locate.ts";
import { readEntries, spanTest } from "./read_entries.ts";
import { updateRecord } from "./update_record.ts";

const OWN_CALL = /prep-compact\S{0,20} (?:recall|facts)\b/;

/** What a compaction writes out is in the context, and so has ids, but nothing in it is new. */
function copiesIn({ history = [] }: Compacted): Said[] {
  return entriesIn({ messages: history }).map((entry) => ({ ...entry, copy: true }));
}

interface Scan {
  settings: Settings;
  wanted?(line: string): boolean;
  /** Returning true ends the scan. */
  onSaid(entry: Said, time: string): boolean | void;
}

/** Goes through all that was said in a session and its ancestors, compacted or not, but for what a rewind took back. */
async function scan(session: Session, { settings, wanted, onSaid }: Scan): Promise<void> {
  if (!session.host.sessions.storage.extentOf(session.path)) {
    throw new Failure(`the transcript '${session.path}' is gone, and recall reads it`);
  }
  const record = await updateRecord(session, { quotes: settings.user_quotes, lean: true });
  const { bases, dead } = record.cursor;
  const isDead = spanTest(dead);
  const { done } = await readEntries({ ...session, bases }, {
    wanted,
    whole: true,
    onEntry(entry, { row, at }) {
      if (isDead(at)) return false;
      const said = isSaid(entry) ? [entry] : entry.kind === "compaction" ? copiesIn(entry) : [];
      return said.some((entry) => entry.kind !== "opaque" && onSaid(entry, asText(row.timestamp)));
    },
  });
  // Of a transcript that is gone or was cut, the story is all that is left.
  if (!done || isIntact(record.cursor)) return;
  record.loadStory?.();
  record.handoff.story.some(({ id, text }) => onSaid({ kind: "context", text, id }, ""));
}

/** The best excerpts for some words. Our own output is left out: it would only echo the rest. */
export async function recall(
  session: Session,
  { query, limit, settings }: { query: string; limit: number; settings: Settings },
): Promise<Excerpt[]> {
  const search = new Search(query);
  // A line is parsed only if it holds a word. JSON may spell anything but ASCII words as escapes.
  const ascii = search.terms.every((term) => /^\w+$/.test(term));
  const ownCalls = new Set<string | undefined>();
  await scan(session, {
    settings,
    wanted: ascii ? mentions(search.terms) : undefined,
    onSaid(entry, time) {
      if (entry.kind === "tool_call" && OWN_CALL.test(entry.text)) ownCalls.add(entry.call_id);
      const isOurs = "call_id" in entry
        ? ownCalls.has(entry.call_id)
        : isBrief(entry.text) || isGateSummary(entry.text);
      if (!isOurs && !entry.copy) search.add(entry, time.slice(0, 40));
    },
  });
  return search.best(limit);
}

function mentions(terms: readonly string[]): (line: string) => boolean {
  return (line) => {
    const lower = line.toLowerCase();
    return terms.some((term) => lower.includes(term));
  };
}

/** One item, whole and redacted. */
export async function recallItem(
  session: Session,
  { id, settings }: { id: string; settings: Settings },
): Promise<Omit<Excerpt, "length">> {
  const own = id.replace(/~\d+$/, "");
  let found: Omit<Excerpt, "length"> | undefined;
  await scan(session, {
    settings,
    onSaid(entry, time) {
      if (!("call_id" in entry || entry.id) && entry.kind[0] !== own[0] || idOf(entry) !== own) return false;
      found = { id, kind: entry.kind, time, text: scrub(entry.text) };
      return true;
    },
  });
  if (!found) throw new Failure(`no item '${id}' in this session (try: prep-compact recall WORDS)`);
  return found;
}
