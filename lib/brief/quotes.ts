import type { Request } from "../model/handoff.ts";
import { clipEnd } from "../text/clip.ts";
import { fitWords } from "../text/fit_words.ts";
import { oneLine } from "../text/plain.ts";
import type { RankCache } from "../text/rank_words.ts";
import { wordsOf } from "./view.ts";

/** The user's words as list entries, with how many requests lost some or all of their text. */
export interface Quotes {
  entries: string[];
  shortened: number;
  dropped: number;
}

const ENTRY_OVERHEAD = "- \n".length;
const POINTER = " (whole: --item u12345678)".length;

/** What goes before a request's words, to say how it came. */
function lead({ via, context = "" }: Request): string {
  if (via === "shell") return "(ran in the shell) ";
  if (via === "command" || via === "setting") return context ? `${oneLine(context)} ` : "";
  if (via === "denial") return `(refusing ${clipEnd(oneLine(context), 100) || "an action"}) `;
  return context ? `(in answer to the agent's "${clipEnd(oneLine(context), 400)}") ` : "";
}

/** Prepares some requests for quoting, in order, within any room. */
export function quote(requests: readonly Request[], cache?: RankCache): (room: number) => Quotes {
  const spoken = requests.map((request) => ({ request, words: wordsOf(request) })).filter(({ words }) =>
    words
  )
    .map(({ request, words }) => ({
      id: request.id,
      words,
      lead: words === request.context ? "" : lead(request),
    }));
  const overheads = spoken.map(({ lead, words }) =>
    ENTRY_OVERHEAD + lead.length + (words.length > 1000 ? POINTER : 0)
  );
  const fit = fitWords(spoken.map(({ words }) => words), { overheads, cache });
  return (room) => {
    const quotes: Quotes = { entries: [], shortened: 0, dropped: 0 };
    const fitted = fit(room);
    for (const [index, { id, words, lead }] of spoken.entries()) {
      const text = fitted[index];
      const cut = text !== words || words.length > 1000 && words.includes("[…");
      if (!text) quotes.dropped++;
      else {
        quotes.entries.push(`${lead}${text}${cut && words.length > 1000 ? ` (whole: --item ${id})` : ""}`);
        if (cut) quotes.shortened++;
      }
    }
    return quotes;
  };
}
