import { isRoutine } from "../brief/asks.ts";
import { ruleWeight } from "../text/cues.ts";
import { subjectTerms, termsOf } from "../text/terms.ts";

const RULE_WEIGHT = 3;
/** A shorter statement is most often a remark. */
const STATEMENT_TERMS = 7;
/** `ok, `, `and also `, `btw: ` */
const LEAD_IN =
  /^(?:[\s,.:!(-]|\d+[.)]|(?:ok(?:ay)?|yeah|yes|no,|o+h|a+h|uh|hm+|well|so|and|but|or|also|now|then|btw|alright|wait)\b)+/i;
/** With or without its mark: `why do you go so slowly`, `is it done`, `explain the cache`. */
const QUESTION =
  /[?？][\s"')]*$|^(?:why|what|how|which|who|(?:where|when) (?:is|are|do|does|did)|(?:is|are|was|were|does|did)(?:n'?t)?|(?:do|have|can|could|should|would|will) (?:i|you|we|they)|(?:please )?(?:explain|clarify|tell me|show me))\b/i;
/** `Can you add…`, `let's also move…`, `how about we drop…` */
const ASKS_FOR_WORK =
  /\b(?:please|(?:can|could|would|how about|why don'?t) (?:you|we)|let'?s|(?:want|like|need)(?: you)? to) (?!(?:please )?(?:explain|clarify|confirm|tell|show|know|understand|do (?:this|that|it)\b))\w/i;
/** `The list should be sorted`, `it has to stay` */
const REQUIRES = /\b(?:should(?:n'?t)?|must|shall|ought|(?:needs?|has|have) to)\b(?! have\b)/i;
/** `I hope…`, `you forgot…`, `that was…`: what opens with its subject gives no order, nor what trails off. */
const STATEMENT =
  /^(?:i|you|we|he|she|they|it|its|this|that|these|those|there|the|a|my|our|all|sorry|thanks?|wow|lol)\b|\.\.\.$/i;
/** Words that choose, praise or urge on, and name no work. */
const STEERING = new Set(
  ("again agreed ahead amazing awesome both continue cool fine first go good great implementing last looks next " +
    "nice okay option perfect proceed right run second sounds start sure thanks third work").split(" "),
);

function subjectsIn(words: string): number {
  // A path or an address is one subject, however many words it has.
  const plain = words.split(" ").map((word) => /^[!-~]*$/.test(word) && word.includes("/") ? "path" : word)
    .join(" ");
  return subjectTerms(plain).filter((term) => !STEERING.has(term) && !/^(?:\w|\d+)$/.test(term)).length;
}

function isWorthy(sentence: string, { asks }: { asks: boolean }): boolean {
  const words = sentence.replace(LEAD_IN, "");
  const subjects = subjectsIn(words);
  if (subjects === 0 || isRoutine(words)) return false;
  if (ASKS_FOR_WORK.test(words)) return subjects >= 2;
  if (QUESTION.test(words)) return false;
  if (subjects >= 2 && REQUIRES.test(words) || ruleWeight(words, termsOf(words)) >= RULE_WEIGHT) return true;
  // What is stated beside a question is there for the question's sake.
  if (subjects >= STATEMENT_TERMS && !asks) return true;
  // An order may follow a remark: "that works, now rename the parser".
  return words.split(/[,;] | - /).map((clause) => clause.replace(LEAD_IN, ""))
    .some((clause) => !STATEMENT.test(clause) && !QUESTION.test(clause) && subjectsIn(clause) >= 2);
}

/**
 * A message's sentences from the first whose loss a user would mind: an order, a rule or a full statement.
 * Nobody minds that of "yes", "commit it" or a remark, nor that of a question, which was asked for its answer.
 */
export function worthySentences(sentences: readonly string[]): string[] {
  const asks = sentences.some((sentence) => QUESTION.test(sentence));
  const first = sentences.findIndex((sentence) => isWorthy(sentence, { asks }));
  return first === -1 ? [] : sentences.slice(first);
}
