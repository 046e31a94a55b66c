import { sum } from "../text/measure.ts";
import { termsOf } from "../text/terms.ts";
import { isCommentary, salienceOf } from "./salience.ts";
import type { Telling } from "./telling.ts";
import type { Unit } from "./units.ts";

/** A line of the agent's side, cut into units. `overhead` is what it costs besides them. */
export interface Cut {
  telling: Telling;
  units: Unit[];
  overhead: number;
}

interface Candidate {
  unit: Unit;
  line: number;
  terms: number[];
  salience: number;
  /** Its worth when that was last worked out. It can only have fallen since. */
  worth: number;
}

const STEM = 7;
/** What a unit costs besides its text: an indent, and a mark for the gap beside it. */
const UNIT_OVERHEAD = 4;
/** What is left of a word's worth each time that it is told. */
const RETOLD = 0.75;
/** A line's units are worth half once it has taken this many characters. */
const SATED = 8000;
/** Added to each unit's length, so that scraps do not win. */
const PADDING = 40;
/** A shorter announcement, such as "Let me run the tests.", is never told unless it is the last word. */
const SHORTEST_COMMENTARY = 130;

/** Later lines count for more, as they may overturn earlier ones, and the last few most. */
function recencyOf(line: number, count: number): number {
  return 1 + 0.8 * (line / count) ** 2 + (line >= count - 3 ? 0.5 : 0);
}

/**
 * Puts the units of some lines in the order of their claim to the room, each after those that it needs.
 * A unit is worth the words that it adds to those before it, for its length. So a thing is told once,
 * and every subject gets a sentence before any gets five.
 */
export function orderUnits(
  cuts: readonly Cut[],
  room: number,
): { unit: Unit; line: number; cost: number }[] {
  const numbers = new Map<string, number>();
  const numbersOf = (text: string): number[] => {
    const own: number[] = [];
    for (const term of termsOf(text)) {
      const stem = term.slice(0, term.length > 11 ? 30 : STEM);
      const number = numbers.get(stem) ?? numbers.set(stem, numbers.size).size - 1;
      if (!own.includes(number)) own.push(number);
    }
    return own;
  };
  // The work in hand goes on from the agent's last full answer, and a request such as "apply this" points at it.
  const lastAnswer = cuts.findLastIndex(({ telling: { role } }) =>
    role === "answered" || role === "conclusion"
  );
  const candidates = cuts.flatMap(({ telling: { role }, units }, line) =>
    units.map((unit, index): Candidate => ({
      unit,
      line,
      terms: numbersOf(unit.text + (unit.needs?.form === "heading" ? unit.needs.text : "")),
      salience: salienceOf(unit, { role, index, count: units.length }) * recencyOf(line, cuts.length) *
        (line === lastAnswer ? 2.5 : 1),
      worth: 0,
    }))
  );

  const [holders, lines, lastLine] = [0, 0, -1].map((start) =>
    new Array<number>(numbers.size).fill(start)
  ) as [number[], number[], number[]];
  for (const { terms, line } of candidates) {
    for (const term of terms) {
      holders[term]!++;
      if (lastLine[term] !== line) lines[term]!++;
      lastLine[term] = line;
    }
  }
  // A rare word tells most, and one that comes up again was worth saying.
  const weights = holders.map((count, term) =>
    Math.log(1 + candidates.length / (count + 2)) *
    (lines[term]! > 1 ? 1 : 0.5)
  );

  const spent = cuts.map(() => 0);
  const byUnit = new Map(candidates.map((candidate) => [candidate.unit, candidate]));
  const chosen = new Set<Unit>();
  const withNeeds = (unit: Unit | undefined): Unit[] => {
    const group: Unit[] = [];
    for (; unit && !chosen.has(unit) && group.length < 4; unit = unit.needs) group.unshift(unit);
    return group;
  };
  const worthOf = ({ unit, terms, line, salience }: Candidate): number =>
    salience * sum(terms, (term) => weights[term]!) / (unit.text.length + PADDING) /
    (1 + spent[line]! / SATED);

  for (const candidate of candidates) candidate.worth = worthOf(candidate);
  const isIdle = ({ unit, line }: Candidate): boolean =>
    cuts[line]!.telling.role === "remark" && line < cuts.length - 1 &&
    unit.text.length < SHORTEST_COMMENTARY && isCommentary(unit);
  const queue = candidates.filter((candidate) => candidate.unit.form !== "heading" && !isIdle(candidate))
    .sort((a, b) => a.worth - b.worth);
  const order: { unit: Unit; line: number; cost: number }[] = [];
  for (let used = 0, next = queue.pop(); next && used < room; next = queue.pop()) {
    const { line } = next;
    next.worth = worthOf(next);
    if (next.worth < (queue.at(-1)?.worth ?? 0) * 0.97) {
      insertSorted(queue, next);
      continue;
    }
    for (const unit of withNeeds(next.unit)) {
      const cost = unit.text.length + UNIT_OVERHEAD + (spent[line] === 0 ? cuts[line]!.overhead : 0);
      chosen.add(unit);
      order.push({ unit, line, cost });
      spent[line]! += cost;
      used += cost;
      for (const term of byUnit.get(unit)?.terms ?? []) weights[term]! *= RETOLD;
    }
  }
  return order;
}

function insertSorted(queue: Candidate[], candidate: Candidate): void {
  let [low, high] = [0, queue.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (queue[middle]!.worth < candidate.worth) low = middle + 1;
    else high = middle;
  }
  queue.splice(low, 0, candidate);
}
