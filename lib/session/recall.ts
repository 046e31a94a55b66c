import { type Excerpt, Search } from "../brief/search.ts";
import { Failure } from "../model/failure.ts";
import type { Entry } from "../model/item.ts";
import { asText } from "../model/json.ts";
import { isBrief, isGateSummary } from "../model/markup.ts";
import type { Settings } from "../model/settings.ts";
import { statOf } from "../sys/files.ts";
import { itemId } from "../text/item_id.ts";
import { scrub } from "../text/redact.ts";
import { refresh } from "./catch_up.ts";
import type { Session } from "./locate.ts";
import { rangeTest } from "./replay.ts";
import { readChain } from "./transcript.ts";

const OWN_CALL = /prep-compact\S{0,20} (?:recall|facts)\b/;

interface Scan {
  settings: Settings;
  wanted?(line: string): boolean;
  /** Returning true ends the scan. */
  onEntry(entry: Entry, time: string): boolean | void;
}

/** Goes through every item of a session, compacted or not, but for those that a rewind took back. */
async function scan(session: Session, { settings, wanted, onEntry }: Scan): Promise<void> {
  if (!statOf(session.path)) {
    throw new Failure(`the transcript '${session.path}' is gone, and recall reads it`);
  }
  const { bases, dead } = (await refresh(session, { settings, lean: true })).cursor;
  const isDead = rangeTest(dead);
  const queued = new Map<string, [Entry, string]>();
  const { done } = await readChain({ path: session.path, bases }, {
    wanted,
    onRow(row, offset) {
      const dead = isDead(offset);
      const time = asText(row.timestamp);
      return session.host.entriesOf(row).some((entry) => {
        if (entry.kind === "user") queued.delete(entry.text);
        if (dead || entry.kind === "opaque") return false;
        return entry.queued ? void queued.set(entry.text, [entry, time]) : onEntry(entry, time);
      });
    },
  });
  // For these the queue is the only trace.
  if (done) [...queued.values()].some(([entry, time]) => onEntry(entry, time));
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
    onEntry(entry, time) {
      if (entry.kind === "tool_call" && OWN_CALL.test(entry.text)) ownCalls.add(entry.call_id);
      if (
        !(entry.call_id && ownCalls.has(entry.call_id)) && !isBrief(entry.text) && !isGateSummary(entry.text)
      ) {
        search.add(entry, time.slice(0, 40));
      }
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
    onEntry(entry, time) {
      if (!entry.call_id && entry.kind[0] !== own[0] || itemId(entry) !== own) return false;
      found = { id, kind: entry.kind, time, text: scrub(entry.text) };
      return true;
    },
  });
  if (!found) throw new Failure(`no item '${id}' in this session (try: prep-compact recall WORDS)`);
  return found;
}
