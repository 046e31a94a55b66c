import { isRoutine } from "../brief/asks.ts";
import type { Request } from "../model/handoff.ts";
import { wordsOf } from "../story/telling.ts";
import { isAcknowledgement, ruleWeight } from "../text/cues.ts";
import { sentencesOf } from "../text/passages.ts";
import { subjectTerms, termsOf } from "../text/terms.ts";

/** A longer message has more in it than its form shows. */
const LONGEST_JUDGED = 600;
const RULE_WEIGHT = 3;
/** `Why does it hang?`, `Can you explain this:`, `Quick question, …` */
const QUESTION = /[?？]$|^.{0,30}\b(?:explain|clarify|question)\b/i;
/** `Can you add…`, `let's also move…` */
const ASKS_FOR_WORK =
  /\b(?:please|(?:can|could) (?:you|we)|let'?s|(?:want|like|need) to) (?!explain|clarify|confirm|tell|do (?:this|that|it)\b)\w/i;
/** Words that choose or urge on, and name no work. */
const STEERING = new Set(
  ("again agreed ahead both continue fine first good great last looks next okay option proceed right run second " +
    "sounds sure thanks third").split(" "),
);

/**
 * Whether a user would mind a request's loss. Nobody minds that of "yes", "the second one", "commit it" or
 * a bare address, nor that of a question, which was asked for its answer.
 */
export function isWorthKeeping(request: Request): boolean {
  if (request.via === "shell" || request.via === "setting") return false;
  if (request.text.length > 4 * LONGEST_JUDGED) return true;
  const words = wordsOf(request).replace(/https?:\S+/g, "").trim();
  if (words.length > LONGEST_JUDGED) return true;
  const subjects = subjectTerms(words).filter((term) => !STEERING.has(term) && !/^(?:\w|\d+)$/.test(term));
  if (!isRoutine(words) && subjects.length >= 2 && (!QUESTION.test(words) || ASKS_FOR_WORK.test(words))) {
    return true;
  }
  return subjects.length > 0 && !isAcknowledgement(words) &&
    sentencesOf(words).some((sentence) =>
      !/[?？]\s*$/.test(sentence) && ruleWeight(sentence, termsOf(sentence)) >= RULE_WEIGHT
    );
}
