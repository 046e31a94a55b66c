// deno-lint-ignore-file no-control-regex
import type { Handoff, Request } from "../model/handoff.ts";
import { clipEnd } from "../text/clip.ts";
import { isAcknowledgement, ruleWeight, takesBack } from "../text/cues.ts";
import { passagesOf } from "../text/passages.ts";
import { oneLine } from "../text/plain.ts";
import { termsOf } from "../text/terms.ts";
import { planIsLive, wordsOf } from "./view.ts";

const GOAL_LENGTH = 280;
const LOOK_BACK = 12;
const ASKS_FOR =
  /\b(?:please|can (?:you|yu|we)|could (?:you|we)|let'?s|i (?:want|need|would like)|i'd like|we (?:need|should|want))\b|^\W{0,4}(?:(?:now|then|ok|okay|and|also|yeah|yes),? ){0,3}(?:add|address|build|change|check|create|debug|do an?|document|fix|find|implement|improve|investigate|make|migrate|move|port|refactor|remove|rename|replace|review|rewrite|update|write|task)\b/i;
const LEANS_BACK = /\b(?:it|this|that|these|those|them|both|too|again|next|more)\b/i;
const CHORE =
  /^\W{0,4}(?:(?:now|then|ok|please|can we|can you|and),? ){0,3}(?:commit|push|rebase|merge|submit|open a pr|create a branch)/i;

function sentencesIn(request: Request): string[] {
  return passagesOf(wordsOf(request)).filter(({ pasted }) => !pasted)
    .map(({ text }) => oneLine(text).replace(/^(?:#+|[-*]) /, "")).filter((text) => /[^\s\-=*_]/.test(text));
}

/** A request in a sentence or two: its opening, and the sentences that ask for something. */
export function gistOf(request: Request, length = GOAL_LENGTH): string {
  const sentences = sentencesIn(request);
  const chosen = new Set<number>();
  let room = length;
  const asking = sentences.flatMap((sentence, index) => ASKS_FOR.test(sentence) ? [index] : []);
  for (const index of new Set([asking[0] ?? 0, 0, ...asking.slice(1, 3), ...sentences.keys()])) {
    const size = (sentences[index]?.length ?? 0) + 1;
    if (size > room && chosen.size > 0) {
      if (index > 0 && !asking.includes(index)) break;
      continue;
    }
    chosen.add(index);
    room -= size;
  }
  const gist = [...chosen].sort((a, b) => a - b)
    .map((index, at, all) => (at > 0 && all[at - 1] !== index - 1 ? "… " : "") + (sentences[index] ?? ""))
    .join(" ");
  const words = clipEnd(gist || oneLine(wordsOf(request)), length);
  const { via, context } = request;
  if (via === "command" && context && context !== words) return `${context} ${words}`;
  return context && via !== "denial" && via !== "command"
    ? `${words} (to: ${clipEnd(oneLine(context), 200)})`
    : words;
}

/** Whether a request says what the work is without the conversation before it. */
function standsAlone(request: Request): boolean {
  const words = oneLine(wordsOf(request).slice(0, 2000));
  if (request.via === "command") return true;
  if (isAcknowledgement(words) || CHORE.test(words) && words.length < 80) return false;
  const terms = termsOf(words).length;
  if (terms >= 25) return true;
  return (ASKS_FOR.test(words) || !/[?？]|^[\x00-\x7f]*$/.test(words)) &&
    terms >= (LEANS_BACK.test(words) ? 11 : 4);
}

/** The requests that ask the agent for something, oldest first. */
export function asks({ requests }: Handoff): Request[] {
  return requests.slice(-200).filter((request) =>
    /^(?:prompt|command|mid_turn|denial)$/.test(request.via) && wordsOf(request)
  );
}

/** What the work is for: the latest request that stands alone, and the latest of all if that is another. */
export function goalOf(handoff: Handoff): string {
  const all = asks(handoff);
  const latest = all.at(-1);
  const plan = handoff.plan && (planIsLive(handoff) || !latest)
    ? `carry out the plan "${handoff.plan.title}"`
    : "";
  if (!latest) return plan || "not stated yet";
  const prompts = all.filter(({ via }) => via === "prompt" || via === "command");
  const anchor = prompts.slice(-LOOK_BACK).findLast(standsAlone) ?? prompts[0] ?? latest;
  const main = plan || gistOf(anchor);
  const bare = isAcknowledgement(latest.text) && !latest.context;
  return anchor === latest && !plan || bare ? main : `${main} Latest: ${gistOf(latest, 160)}`;
}

const MOST_CONSTRAINTS = 4;
const DIRECT_RULE =
  /^\W{0,4}(?:(?:and|also|but|no|please|just),? ){0,2}(?:never|always|don'?t|do not|avoid|only|keep|make sure|let'?s not)\b|\b(?:must(?: not)?|from now on)\b/i;

/** The pins, and the user's latest plain rules. Any reversal after one of them comes along. */
export function constraintsOf(handoff: Handoff, goal: string): string[] {
  const sentences = asks(handoff).flatMap(sentencesIn);
  const isRule = (sentence: string): boolean =>
    sentence.length <= 200 && !sentence.endsWith("?") && !sentence.endsWith(":") &&
    (DIRECT_RULE.test(sentence) ||
      /[^\x00-\u2fff]/.test(sentence) && ruleWeight(sentence, termsOf(sentence)) >= 4);
  const rules = sentences.filter(isRule).slice(-MOST_CONSTRAINTS);
  const later = rules[0] ? sentences.slice(sentences.indexOf(rules[0])) : [];
  const kept = later.filter((sentence) => rules.includes(sentence) || takesBack(sentence)).slice(
    -2 * MOST_CONSTRAINTS,
  );
  const pins = handoff.pins.map(({ text }) => text);
  return [
    ...new Set([
      ...pins,
      ...kept.filter((sentence) => !goal.includes(sentence)).map((text) => clipEnd(text, 200)),
    ]),
  ];
}
