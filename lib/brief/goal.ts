// deno-lint-ignore-file no-control-regex
import type { Handoff, Request } from "../model/handoff.ts";
import { requestsOf } from "../record/printed.ts";
import { isAboutCompaction } from "../record/replies.ts";
import { clipEnd } from "../text/clip.ts";
import { isAcknowledgement, ruleWeight, takesBack } from "../text/cues.ts";
import { passagesOf } from "../text/passages.ts";
import { oneLine } from "../text/plain.ts";
import { termsOf } from "../text/terms.ts";
import { planIsLive, wordsOf } from "./view.ts";

const GOAL_LENGTH = 280;
const LOOK_BACK = 12;
const MOST_ASKS = 100;
const ASKS_FOR =
  /\b(?:please|can (?:you|we)|could (?:you|we)|let'?s|i (?:want|need|would like)|i'd like|we (?:need|should|want))\b|^[^\w`]{0,4}(?:(?:now|then|ok|okay|and|also|yeah|yes),? ){0,3}(?:add|address|build|change|check|create|debug|do an?|document|fix|find|implement|improve|investigate|make|migrate|move|port|refactor|remove|rename|replace|review|rewrite|update|write|task)\b/i;
const LEANS_BACK = /\b(?:it|this|that|these|those|them|both|too|again|next|more)\b/i;
const CHORE =
  /^\W{0,4}(?:(?:now|then|ok|please|can we|can you|and),? ){0,3}(?:commit|push|rebase|merge|submit|open a pr|create a branch)/i;

/** A request's sentences; an empty one stands where a paste was. */
function sentencesIn(request: Request): string[] {
  return passagesOf(wordsOf(request).replaceAll("\\\n", "\n")).flatMap(({ text, pasted }) => {
    // A heading has no full stop to part it from what follows.
    const sentence = oneLine(text).replace(/^#+ (.*[^.:?!])$/, "$1.").replace(/^(?:#+|[-*]) /, "");
    return pasted ? [""] : /[^\s\-=*_]/.test(sentence) ? [sentence] : [];
  });
}

/** A request in a sentence or two: its opening, and the sentences that ask for something. */
export function gistOf(request: Request, length = GOAL_LENGTH): string {
  const sentences = sentencesIn(request);
  const asking = sentences.flatMap((sentence, index) => ASKS_FOR.test(sentence) ? [index] : []).slice(0, 3);
  const opening = Math.max(0, sentences.findIndex(Boolean));
  const chosen = new Set<number>();
  let room = length;
  const choose = (index: number): boolean => {
    const size = chosen.has(index) ? 0 : (sentences[index]?.length ?? 0) + 1;
    if (size === 1 || size > room && chosen.size > 0) return false;
    room -= size;
    return chosen.add(index).size > 0;
  };
  [asking[0] ?? opening, opening, ...asking].forEach(choose);
  let next = opening + 1;
  while (choose(next)) next++;
  // An opening such as "A few things:" says nothing, so the next sentence goes in even if it must be cut.
  if (room > length * 0.6 && sentences[next]) chosen.add(next);

  const gist = [...chosen].sort((a, b) => a - b)
    .map((index, at, all) => (at > 0 && all[at - 1] !== index - 1 ? "… " : "") + sentences[index]).join(" ");
  const words = clipEnd(gist || oneLine(wordsOf(request)), length);
  const { via, context } = request;
  if (via === "command") return context && context !== words ? `${context} ${words}` : words;
  return context && via !== "denial" ? `${words} (in answer to: ${clipEnd(oneLine(context), 200)})` : words;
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

function isAsk(request: Request): boolean {
  return request.via !== "answer" && request.via !== "shell" && request.via !== "setting" &&
    wordsOf(request) !== "" && !isAboutCompaction(request);
}

/** The latest requests that ask the agent for something, oldest first. */
export function asks(handoff: Handoff): Request[] {
  return requestsOf(handoff).slice(-MOST_ASKS).filter(isAsk);
}

/** The latest request that says more than "go on". A "yes" to a question does. */
export function latestAsk(recent: readonly Request[]): Request | undefined {
  return recent.findLast(({ text, context }) => !isAcknowledgement(text) || context?.includes("?"));
}

/** What the work is for: the latest request that stands alone, with the session's first and its latest around it. */
export function goalOf(handoff: Handoff): string {
  const recent = asks(handoff);
  const latest = latestAsk(recent) ?? recent.at(-1);
  const plan = handoff.plan && (planIsLive(handoff) || !latest)
    ? `carry out the plan "${handoff.plan.title}"`
    : "";
  if (!latest) return plan || "not stated yet";
  const prompts = recent.filter(({ via }) => via === "prompt" || via === "command");
  const anchor = prompts.slice(-LOOK_BACK).findLast(standsAlone) ?? prompts[0] ?? latest;
  const first = requestsOf(handoff).find((request) => isAsk(request) && !isAcknowledgement(request.text));
  // A follow-up says "this" and "it" of something that only the opening request names.
  const followsUp = !plan && first && first !== anchor && anchor.text.length < 400 &&
    (LEANS_BACK.test(anchor.text) || anchor.text.includes("?"));
  return [
    plan || gistOf(anchor),
    (anchor !== latest || plan) && `Latest request: ${gistOf(latest, 160)}`,
    followsUp && `The session began with: ${gistOf(first, 160)}`,
  ].filter(Boolean).join(" — ");
}

const MOST_CONSTRAINTS = 4;
/** A longer message is a document, whose imperatives are about its own subject. */
const LONGEST_SPOKEN = 4000;
const DIRECT_RULE =
  /^\W{0,4}(?:(?:and|also|but|no|please|just),? ){0,2}(?:never|always|don'?t|do not|avoid|only|keep|make sure|let'?s not)\b|\b(?:must (?:not )?\w|from now on)/i;

function isRule(sentence: string): boolean {
  if (sentence.length > 200 || /[?:]$/.test(sentence)) return false;
  return DIRECT_RULE.test(sentence) ||
    /[^\x00-\x7f’“”—…]/.test(sentence) && ruleWeight(sentence, termsOf(sentence)) >= 4;
}

/** The pins, and the user's latest plain rules. Any reversal after one of them comes along. */
export function constraintsOf(handoff: Handoff, goal: string): string[] {
  const spoken = asks(handoff).filter(({ text }) => text.length <= LONGEST_SPOKEN);
  const kept: string[] = [];
  let reversals: string[] = [];
  for (let rules = 0; rules < MOST_CONSTRAINTS && spoken.length > 0;) {
    const request = spoken.pop()!;
    const sentences = sentencesIn(request).reverse();
    const asked = request.context?.endsWith("?") ? ` (asked: ${clipEnd(oneLine(request.context), 100)})` : "";
    for (const [index, sentence] of sentences.entries()) {
      const insidePaste = sentences[index - 1] === "" && sentences[index + 1] === "";
      if (rules < MOST_CONSTRAINTS && !insidePaste && isRule(sentence)) {
        kept.unshift(sentence + asked, ...reversals.slice(0, 2));
        reversals = [];
        rules++;
      } else if (takesBack(sentence)) reversals.unshift(sentence);
    }
  }
  const rules = kept.filter((sentence) => !goal.includes(sentence)).map((sentence) => clipEnd(sentence, 320));
  return [...new Set([...handoff.pins.map(({ text }) => text), ...rules])];
}
