import type { Reader, ReaderSetup } from "../hosts/format.ts";
import type { Host } from "../hosts/host.ts";
import { hostNamed } from "../hosts/hosts.ts";
import type { Entry } from "../model/entry.ts";
import type { Row } from "../model/json.ts";
import { linkIn } from "../model/markup.ts";
import { Ledger } from "../record/ledger.ts";
import type { Base, Cursor } from "../store/progress.ts";
import type { Span } from "../sys/chunks.ts";
import type { RowReading } from "../sys/read_rows.ts";

/** A session's transcript with those before it. */
export interface Chain {
  host: Host;
  id: string;
  path: string;
  bases?: readonly Base[];
}

/** One transcript of a chain, with the positions that it covers. */
export interface Segment extends Span {
  host: Host;
  session: string;
  path: string;
}

/** What to read, and who gets it. */
export interface EntryReading
  extends Omit<RowReading, "onRow">, Partial<Omit<ReaderSetup, "emit" | "saved">> {
  saved?: Cursor["reader"];
  /** By default so unless `whole`: such rows hold no text, but some count for the context's size. */
  skipsBookkeeping?: boolean;
  /** Returning true stops after this entry's row. */
  onEntry(entry: Entry, place: { row: Row; at: number; host: Host }): boolean | void;
}

/** Where a reading ended, and what its reader needs to go on from there. */
export interface Read {
  offset: number;
  done: boolean;
  save(options: { quotes: boolean }): Cursor["reader"];
}

/** A chain's transcripts, oldest first. */
export function segmentsOf({ host, id, path, bases = [] }: Chain): Segment[] {
  let end = 0;
  return [...bases, { host: host.name, session: id, path, length: Infinity }].map((base) => ({
    host: hostNamed(base.host) ?? host,
    session: base.session,
    path: base.path,
    start: end,
    end: end += base.length,
  }));
}

/** The transcript that holds a position. */
export function segmentAt(chain: Chain, position: number): Segment {
  return segmentsOf(chain).find(({ end }) => position < end)!;
}

/**
 * Tells whether each of a rising series of positions was taken back by one of some rewinds. A rewind that is
 * itself taken back no longer counts, so going back into an abandoned branch revives it.
 */
export function spanTest(spans: readonly Span[]): (position: number) => boolean {
  const sorted: Span[] = [];
  for (const span of spans.toSorted((a, b) => b.end - a.end || a.start - b.start)) {
    if (span.end <= (sorted.at(-1)?.start ?? Infinity)) sorted.push(span);
  }
  sorted.reverse();
  let next = 0;
  return (position) => {
    while (next < sorted.length && sorted[next]!.end <= position) next++;
    return next < sorted.length && sorted[next]!.start <= position;
  };
}

/** Reads a chain as one stream of entries, each transcript by its own host's adapter. Those that are gone are passed over. */
export async function readEntries(chain: Chain, reading: EntryReading): Promise<Read> {
  const { start = 0, end = Infinity, ledger = new Ledger(), whole, overlaps, saved, wanted, onEntry } =
    reading;
  const { skipsBookkeeping = !whole, sparse } = reading;
  const place = { row: {} as Row, at: start, host: chain.host };
  let stopped = false;
  const emit = (entry: Entry): void => {
    const link = entry.kind === "context" && entry.hook && linkIn(entry.text);
    if (link) emit({ kind: "link", link });
    stopped = onEntry(entry, place) === true || stopped;
  };
  let current: { host: Host; reader: Reader } | undefined;
  const save: Read["save"] = (options) =>
    current ? { host: current.host.name, state: current.reader.save(options) } : saved;

  const segments = segmentsOf(chain);
  for (const [index, { host, session, path, start: origin, end: limit }] of segments.entries()) {
    if (start >= limit) continue;
    const { format, sessions: { storage } } = host;
    // What was running in an ancestor does not run here.
    if (index > 0 && start <= origin && segments[index - 1]?.session !== session) {
      onEntry({ kind: "work_ended" }, { row: {}, at: origin, host });
      if (chain.bases?.[index - 1]?.cleared) onEntry({ kind: "cleared" }, { row: {}, at: origin, host });
    }
    if (limit < Infinity && !storage.extentOf(path)) continue;
    if (current?.host !== host) {
      const state = !current && saved?.host === host.name ? saved.state : undefined;
      current = { host, reader: format.reader({ emit, ledger, whole, overlaps, sparse, saved: state }) };
    }
    const { reader } = current;
    place.host = host;
    const { offset, done } = await storage.read(path, {
      ...reading,
      start: Math.max(0, start - origin),
      end: Math.min(limit, end) - origin,
      wanted: wanted ??
        (skipsBookkeeping ? (line) => !(format.isBookkeeping(line) && line.endsWith("}")) : undefined),
      onRow(row, offset) {
        place.row = row;
        reader.read(row, place.at = origin + offset);
        return stopped;
      },
    });
    if (!done || stopped || end <= limit) return { offset: origin + offset, done: done && !stopped, save };
  }
  return { offset: start, done: true, save };
}
