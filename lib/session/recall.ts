import type { Said } from "../model/entry.ts";
import { Failure } from "../model/failure.ts";
import type { Settings } from "../model/settings.ts";
import { type Excerpt, excerptsOf, openingOf } from "../search/excerpts.ts";
import type { Kind } from "../search/kinds.ts";
import { queryOf } from "../search/query.ts";
import { type Sourced, sourceTeller } from "../search/sources.ts";
import { idOf } from "../text/id_of.ts";
import { scrub } from "../text/redact.ts";
import type { Session } from "./locate.ts";
import { startRanker } from "./recall_part.ts";
import { type Pass, scan, type Scanned } from "./scan.ts";
import { shareOut } from "./share_out.ts";

/** One or two words are looked up; more ask for an explanation. Three long ones print within 3,000 characters. */
const EXCERPT = { short: 500, long: 880 };

/** The best excerpts for some words or a question, of any kind or of one. */
export async function recall(
  session: Session,
  { words, limit, kind, settings }: { words: string; limit: number; kind?: Kind; settings: Settings },
): Promise<Scanned<{ excerpts: Excerpt[] }>> {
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
  const length = query.asks || query.terms.length > 2 ? EXCERPT.long : EXCERPT.short;
  return { excerpts: excerptsOf(ranker, { limit, length }), reading };
}

/** The latest texts of a kind, newest first. A command's output is shown with it. */
export async function recallLatest(
  session: Session,
  { limit, kind, settings }: { limit: number; kind: Kind; settings: Settings },
): Promise<Scanned<{ excerpts: Excerpt[] }>> {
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
