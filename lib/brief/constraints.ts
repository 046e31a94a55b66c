import type { Handoff } from "../model/handoff.ts";
import { clipEnd } from "../text/clip.ts";
import { ruleWeight, takesBack } from "../text/cues.ts";
import { oneLine } from "../text/plain.ts";
import { subjectTerms, termsOf } from "../text/terms.ts";
import { asksOf, lapses, sentencesIn } from "./asks.ts";
import { currentLines } from "./view.ts";

const MOST_CONSTRAINTS = 4;
/** A longer message is a document, whose imperatives are about its own subject. */
const LONGEST_SPOKEN = 4000;
const LONGEST_RULE = 200;
/** What only an order and a word such as "never" reach together. The draft leaves out what is in doubt. */
const SURE_WEIGHT = 4.5;

/** `ok, read it in full please` and `no, we want it there` answer the moment, and are done with it. */
const REPLY =
  /^(?:ok(?:ay)?|alright|right|no|yes|yeah|then|now|so|wait|actually)\b(?![^]*\b(?:never|always|don['’]?t|do not)\b)/i;

function isRule(sentence: string): boolean {
  return sentence.length <= LONGEST_RULE && !/[?:？]$|never ?mind/i.test(sentence) &&
    subjectTerms(sentence).length >= 2 &&
    ruleWeight(sentence, termsOf(sentence)) >= SURE_WEIGHT;
}

/** The pins, and the user's latest plain rules. One that may have been taken back comes with that reversal. */
export function constraintsOf(handoff: Handoff, goal: string): string[] {
  const spoken = asksOf(handoff).recent.filter(({ text }) => text.length <= LONGEST_SPOKEN);
  const current = new Set<object>(currentLines(handoff));
  const kept: string[] = [];
  const reversals: { sentence: string; request: number }[] = [];
  for (let rules = 0; rules < MOST_CONSTRAINTS && spoken.length > 0;) {
    const request = spoken.pop()!;
    const sentences = sentencesIn(request).reverse();
    const [first, last] = [sentences.indexOf(""), sentences.lastIndexOf("")];
    const asked = request.context?.endsWith("?") ? ` (asked: ${clipEnd(oneLine(request.context), 100)})` : "";
    for (const [index, sentence] of sentences.entries()) {
      // Output has lines that read like prose, so only the words at either end of a paste count.
      const amidPaste = first !== -1 && (index > first && index < last || index < first && first > 2);
      const holds = current.has(request) ||
        !lapses(sentence) && !REPLY.test(sentence) &&
          (request.via !== "denial" || /\b(?:never|always)\b/i.test(sentence));
      if (rules < MOST_CONSTRAINTS && !amidPaste && holds && isRule(sentence)) {
        const subject = subjectTerms(sentence);
        const its = reversals.filter((later) =>
          later.request <= spoken.length + 1 ||
          subjectTerms(later.sentence).some((term) => subject.includes(term))
        );
        kept.unshift(sentence + asked, ...its.slice(0, 2).map((later) => later.sentence));
        rules++;
      } else if (takesBack(sentence)) reversals.unshift({ sentence, request: spoken.length });
    }
  }
  const rules = kept.filter((sentence) => !goal.includes(sentence)).map((sentence) => clipEnd(sentence, 320));
  return [...new Set([...handoff.pins.map(({ text }) => text), ...rules])];
}
