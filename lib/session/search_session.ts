import type { Row } from "../model/json.ts";
import { type Excerpt, excerptsOf } from "../search/excerpts.ts";
import type { Query } from "../search/query.ts";
import { Ranker } from "../search/ranker.ts";
import { sourceTeller } from "../search/sources.ts";
import type { Tally } from "../search/tally.ts";
import type { Span } from "../sys/chunks.ts";
import type { Project } from "../sys/project.ts";
import { findAncestor } from "./ancestors.ts";
import { beganIn, type Glance, glanceAt, type Start, startOf, tailOf } from "./glance.ts";
import { bytesOf, type Found } from "./listing.ts";
import type { Chain } from "./read_entries.ts";
import { readSaid } from "./read_said.ts";

/** What is sought, and in which sessions. */
export interface Sought {
  query: Query;
  /** Only sessions that began in this. */
  project?: Project;
  /** Only sessions that have changed since this time. */
  since?: number;
}

const KEPT_HITS = { rough: 2, whole: 16 };
const EXCERPTS = 2;
const EXCERPT = 220;
/** How many texts a transcript has is estimated, as most of its rows are never parsed. */
const BYTES_PER_TEXT = 4096;

/** A session's own transcripts: a host may go on in a new one after a rewind. Its ancestors are searched by themselves. */
async function ownChain({ host, path }: Found, { id, link }: Start): Promise<Chain> {
  const bases: NonNullable<Chain["bases"]>[number][] = [];
  for (let from = path; link && !link.compaction && !link.fresh;) {
    const { path: earlier, end = 0 } = await findAncestor({ link, from: { host: host.name, path: from } });
    const loops = earlier === path || bases.some((base) => base.path === earlier);
    const start = earlier && !loops ? await startOf({ host, path: earlier }) : undefined;
    if (!earlier || start?.id !== id) break;
    bases.unshift({ host: host.name, session: id, path: earlier, length: end });
    [from, link] = [earlier, start.link];
  }
  return { host, id, path, bases };
}

/** Tells whether a row is a fork's copy from a session that is searched too. */
function copyTest({ host: { format, sessions } }: Chain, { since = 0 }: Sought): (row: Row) => boolean {
  const searched = new Map<string, boolean>();
  return (row) => {
    const origin = format.copiedFrom?.(row);
    if (!origin) return false;
    if (!searched.has(origin)) {
      const path = sessions.find(origin);
      searched.set(origin, !!path && (sessions.storage.extentOf(path)?.modified ?? -1) >= since);
    }
    return searched.get(origin)!;
  };
}

/** Ranks a session's texts and its title. With some left `unseen`, it parses only the rows that can matter. */
async function rank(
  chain: Chain,
  { title, unseen, dead, ...sought }: Sought & { title?: string | null; unseen?: number; dead?: Span[] },
): Promise<Ranker> {
  const rough = unseen !== undefined;
  const ranker = new Ranker(sought.query, { kept: KEPT_HITS[rough ? "rough" : "whole"], unseen });
  const foundOf = sourceTeller();
  const isCopy = copyTest(chain, sought);
  if (title) ranker.add({ said: { kind: "context", text: title }, source: "title", time: "" });
  const rewound = await readSaid(chain, {
    dead,
    holding: rough
      ? { texts: sought.query.terms.map(({ stem }) => stem), needs: (held) => ranker.couldGain(held) }
      : undefined,
    onSaid(said, time, row) {
      // With rows missing, a reader may take the only trace of a message for a copy.
      const found = foundOf(rough && said.copy ? { ...said, copy: undefined } : said, time);
      if (found && !isCopy(row)) ranker.add(found);
    },
  });
  return rewound.length > 0 && !dead ? rank(chain, { ...sought, title, dead: rewound }) : ranker;
}

/** How a session may match. It can count what is rewound or ours, but misses nothing. Undefined if it is not sought. */
export async function tallySession(found: Found, sought: Sought): Promise<Tally | undefined> {
  const start = await startOf(found);
  if (!start || !beganIn(start, sought.project)) return undefined;
  const { host, path } = found;
  const title = await host.sessions.titleOf?.({ id: start.id, path }, tailOf(found));
  return (await rank(await ownChain(found, start), {
    ...sought,
    title,
    unseen: bytesOf(found) / BYTES_PER_TEXT,
  }))
    .tally();
}

/** How a session does match, from all its rows; undefined if it does not. */
export async function excerptSession(
  found: Found,
  { rarities, ...sought }: Sought & { rarities: number[] },
): Promise<{ glance: Glance; excerpts: Excerpt[]; tally: Tally } | undefined> {
  const start = await startOf(found);
  if (!start) return undefined;
  const glance = await glanceAt(found, start);
  const ranker = await rank(await ownChain(found, start), { ...sought, title: glance.title });
  const all = excerptsOf(ranker, { limit: EXCERPTS + (glance.title ? 1 : 0), length: EXCERPT, rarities });
  const excerpts = all.filter(({ source }) => source !== "title").slice(0, EXCERPTS);
  return all.length > 0 ? { glance, excerpts, tally: ranker.tally() } : undefined;
}
