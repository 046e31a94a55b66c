import { hintsAtChange, isAcknowledgement, ruleWeight, takesBack } from "./cues.ts";
import { sum } from "./measure.ts";
import { type Passage, passagesOf } from "./passages.ts";
import { termsOf } from "./terms.ts";

/** A passage of the user's words, with its claim to the room. */
export interface Ranked extends Passage {
  /** Its place among the passages of all messages. */
  order: number;
  /** Which message it is from. */
  message: number;
  score: number;
  /** Whether it says that something earlier no longer holds. */
  reversal: boolean;
  rule: number;
  terms: string[];
}

/** The passages of some messages, and which of them hold each term. */
export interface Ranking {
  passages: Ranked[];
  holders: Map<string, Ranked[]>;
}

const SHORT_PASTE = 200;
const STEM = 6;
const MOST_REPEATS = 3;

type Read = Pick<Ranked, "text" | "pasted" | "reversal" | "rule" | "terms">;

/** What has been worked out about each message, for a caller that ranks the same ones again and again. */
export type RankCache = Map<string, Read[]>;

function read(message: string): Read[] {
  return passagesOf(message).map(({ text, pasted }) => {
    if (pasted) return { text, pasted, reversal: false, rule: 0, terms: [] };
    const words = termsOf(text);
    const terms: string[] = [];
    for (const word of words) {
      // Numbers make the lines of a log look unlike each other.
      const term = word.charCodeAt(0) <= 57 ? "0" : word.slice(0, STEM);
      if (!terms.includes(term)) terms.push(term);
    }
    return { text, pasted, reversal: takesBack(text), rule: ruleWeight(text, words), terms };
  });
}

/** Scores each sentence and paste of some messages by what the agent would lose without it. */
export function rankWords(messages: readonly string[], cache: RankCache = new Map()): Ranking {
  const passages: Ranked[] = [];
  const holders = new Map<string, Ranked[]>();

  for (const [message, text] of messages.entries()) {
    const first = passages.length;
    const known = cache.get(text) ?? read(text);
    cache.set(text, known);
    // Newer words and shorter messages weigh a little more.
    const score = message / messages.length / 2 - Math.log2(1 + text.length / 1500);
    for (const { text, pasted, reversal, rule, terms } of known) {
      const ranked: Ranked = { text, pasted, reversal, rule, terms, order: passages.length, message, score };
      for (const term of terms) {
        const list = holders.get(term);
        if (list) list.push(ranked);
        else holders.set(term, [ranked]);
      }
      passages.push(ranked);
    }
    const written = passages.slice(first).filter((passage) => !passage.pasted);
    const lead = written[0] ?? passages[first];
    if (lead) lead.score += isAcknowledgement(text) ? -4 : 3;
    if (written.length > 1) written[written.length - 1]!.score += 1;
  }

  // Of a repeated sentence the last one counts most: it may reinstate a rule that was taken back.
  const repeats = new Map<string, number>();
  for (const passage of passages.toReversed()) {
    const text = passage.text.trim();
    const later = repeats.get(text) ?? 0;
    repeats.set(text, later + 1);
    passage.score += later > MOST_REPEATS ? -Infinity : worth(passage, { passages, holders }) - later;
  }
  return { passages, holders };
}

function worth(passage: Ranked, ranking: Ranking): number {
  if (passage.pasted) return passage.text.length <= SHORT_PASTE ? -4 : -10;
  if (/^(?:un)?pin:/i.test(passage.text)) return 30;
  if (passage.reversal) return 20;
  const question = /[?？]\s*$/.test(passage.text.slice(-4)) ? 1 : 0;
  return passage.rule + 8 * novelty(passage, ranking) - question - Math.min(3, passage.text.length / 50);
}

/** From 0 for words that are everywhere, as in boilerplate, to 1 for words found nowhere else. */
function novelty({ terms }: Ranked, ranking: Ranking): number {
  // The constant keeps a fragment of one odd word from winning.
  return sum(terms, (term) => rarity(term, ranking)) / (terms.length + 2);
}

function rarity(term: string, { passages, holders }: Ranking): number {
  return 1 - Math.log(holders.get(term)?.length ?? 1) / Math.log(passages.length + 1);
}

const RARE = 12;
const MOST_AMENDMENTS = 3;

/** Later sentences that may amend a passage, and so must not be cut while it stays. */
export function amendmentsOf(passage: Ranked, ranking: Ranking): Ranked[] {
  if (passage.reversal) {
    // "Scratch that." leaves the new rule to its next sentence.
    const next = ranking.passages[passage.order + 1];
    return next?.message === passage.message && !next.pasted && passage.text.length < 50 ? [next] : [];
  }
  const shared = new Map<Ranked, number>();
  let whole = 0;
  for (const term of passage.terms) {
    const holders = ranking.holders.get(term) ?? [];
    if (holders.length > RARE) continue;
    const weight = rarity(term, ranking);
    whole += weight;
    for (const other of holders) {
      if (other.message > passage.message) shared.set(other, (shared.get(other) ?? 0) + weight);
    }
  }
  const amends = ([other, weight]: [Ranked, number]): boolean =>
    weight >= (hintsAtChange(other.text) ? Math.min(whole * 0.1, 0.6) : Math.min(whole * 0.4, 2));
  return [...shared].filter(amends)
    .sort(([a, first], [b, second]) => second - first || b.order - a.order)
    .slice(0, MOST_AMENDMENTS).map(([other]) => other);
}
