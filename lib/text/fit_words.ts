import { clipMiddle } from "./clip.ts";
import { sum } from "./measure.ts";
import { amendmentsOf, type RankCache, type Ranked, type Ranking, rankWords } from "./rank_words.ts";

/** Fits the messages into some room. A message with nothing left comes back empty. */
export type Fit = (room: number) => string[];

const GAP = "[…] ";
const WITHIN_SHARE = 4;
const INDENT = 2;
const CLIPPED_PASTE = 400;

/** The room that a text takes as a list entry, with its later lines indented. */
function sizeOf(text: string): number {
  let size = text.length;
  for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) size += INDENT;
  return size;
}

/**
 * Prepares the user's messages for fitting into a number of characters. Whole sentences are kept, in
 * order, spread over all messages; pastes and bare acknowledgements go first; and a rule never stays
 * without its later reversal. `overheads` is what each message costs besides its text.
 */
export function fitWords(
  messages: readonly string[],
  { overheads = [], cache }: { overheads?: readonly number[]; cache?: RankCache } = {},
): Fit {
  const whole = sum(messages, sizeOf) + sum(overheads, (size) => size);
  let ranking: Ranking | undefined;
  return (room) => {
    if (whole <= room) return [...messages];
    ranking ??= rankWords(messages, cache);
    return render(ranking.passages, choose(ranking, { room, overheads, messages }), messages.length);
  };
}

function shown({ text, pasted }: Ranked): string {
  return pasted ? clipMiddle(text, CLIPPED_PASTE) : text;
}

function choose(
  ranking: Ranking,
  limits: { room: number; overheads: readonly number[]; messages: readonly string[] },
): Set<Ranked> {
  const chosen = new Set<Ranked>();
  const opened = new Set<number>();
  // Keeping a passage splits a gap in two, unless a neighbour is kept: then it closes one, or changes nothing.
  const gapsAdded = ({ order, message }: Ranked): number =>
    1 -
    sum([ranking.passages[order - 1], ranking.passages[order + 1]], (next) =>
      next?.message !== message || chosen.has(next) ? 1 : 0);
  const costOf = (passage: Ranked): number =>
    sizeOf(shown(passage)) + gapsAdded(passage) * GAP.length +
    (opened.has(passage.message) ? 0 : (limits.overheads[passage.message] ?? 0) + GAP.length);
  let room = limits.room;
  let lostReversal = -1;

  // The room is spread: a message within its equal share comes before the ordinary sentences of longer ones.
  const share = room / limits.messages.length;
  const priorities = ranking.passages.map(({ score, message, pasted }) =>
    score + (!pasted && limits.messages[message]!.length <= share ? WITHIN_SHARE : 0)
  );
  const byScore = ranking.passages.filter(({ score }) => score > -Infinity)
    .sort((a, b) => priorities[b.order]! - priorities[a.order]! || b.order - a.order);
  for (const passage of byScore) {
    if (chosen.has(passage) || passage.order < lostReversal) continue;
    const group = new Set([passage]);
    let cost = costOf(passage);
    for (const member of group) {
      if (cost > room) break;
      for (const later of amendmentsOf(member, ranking)) {
        if (chosen.has(later) || group.has(later)) continue;
        // Only rules pass the duty on: else one shared word after another would pull in everything.
        if (member !== passage && member.rule < 3 && !member.reversal) continue;
        group.add(later);
        cost += costOf(later);
      }
    }
    if (cost > room) {
      if (passage.reversal) lostReversal = passage.order;
      continue;
    }
    for (const member of group) {
      room -= costOf(member);
      chosen.add(member);
      opened.add(member.message);
    }
  }
  return chosen;
}

function render(passages: readonly Ranked[], chosen: ReadonlySet<Ranked>, count: number): string[] {
  const texts = new Array<string>(count).fill("");
  for (const passage of passages) {
    const before = passages[passage.order - 1];
    const isInGap = before?.message === passage.message && !chosen.has(before);
    if (chosen.has(passage)) texts[passage.message] += shown(passage);
    else if (!isInGap) texts[passage.message] += GAP;
  }
  return texts.map((text) => text === GAP ? "" : text.trim());
}
