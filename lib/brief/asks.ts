import type { Handoff, Request } from "../model/handoff.ts";
import { requestsOf } from "../record/printed.ts";
import { isAboutCompaction } from "../record/replies.ts";
import { wordsOf } from "../story/telling.ts";
import { clipEnd } from "../text/clip.ts";
import { isAcknowledgement } from "../text/cues.ts";
import { passagesOf } from "../text/passages.ts";
import { oneLine } from "../text/plain.ts";
import { subjectTerms } from "../text/terms.ts";

const GIST_LENGTH = 280;
const MOST_ASKS = 100;
/** `Can you…`, `I want…`, `Now fix…` */
const ASKS_FOR =
  /\b(?:please|can (?:you|we)|could (?:you|we)|let'?s|i (?:want|need|would like)|i'd like|we (?:need|should|want))\b|^[^\w`]{0,4}(?:(?:now|then|ok|okay|and|also|yeah|yes),? ){0,3}(?:add|address|build|change|check|create|debug|do an?|document|fix|find|help|implement|improve|investigate|make|migrate|move|port|refactor|remove|rename|replace|review|rewrite|update|write|task)\b/i;
const LEANS_BACK =
  /\b(?:it|this|that|these|those|them|both|too|again|next|more|also|same|above|instead)\b|^\W*(?:yes|yeah|no|ok|okay|and|but|so)\b/i;
const CHORE =
  /^\W{0,4}(?:(?:now|then|ok|please|can we|can you|and|let'?s),? ){0,3}(?:commit|push|rebase|merge|submit|open a pr|create a (?:branch|pr))/i;

/** A request's sentences; an empty one stands where a paste was. */
export function sentencesIn(request: Request): string[] {
  return passagesOf(wordsOf(request).replaceAll("\\\n", "\n")).flatMap(({ text, pasted }) => {
    // A heading has no full stop to part it from what follows.
    const sentence = oneLine(text).replace(/^#+ (.*[^.:?!])$/, "$1.").replace(/^(?:#+|[-*]) /, "");
    return pasted ? [""] : /[^\s\-=*_]/.test(sentence) ? [sentence] : [];
  });
}

/** A request in a sentence or two: its opening, and the sentences that ask for something. */
export function gistOf(request: Request, length = GIST_LENGTH): string {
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
  const words = clipEnd(gist.replace(/:$/, " (with pasted output)") || "(pasted output)", length);
  const { via, context } = request;
  if (via === "command") return context && context !== words ? `${context} ${words}` : words;
  return context && via !== "denial" && !standsAlone(request)
    ? `${words} (in answer to: ${clipEnd(oneLine(context), 200)})`
    : words;
}

/** Whether a request says what the work is without the conversation before it. */
export function standsAlone(request: Request): boolean {
  if (request.via !== "prompt") return request.via === "command";
  const sentences = sentencesIn({ ...request, text: request.text.slice(0, 4000) });
  const words = sentences.join(" ").trim();
  if (isAcknowledgement(words) || CHORE.test(words) && words.length < 80) return false;
  const leans = LEANS_BACK.test(words) || sentences.includes("");
  return subjectTerms(words).length >= (leans ? 9 : ASKS_FOR.test(words) ? 2 : 4);
}

function isAsk(request: Request): boolean {
  return request.via !== "answer" && request.via !== "shell" && request.via !== "setting" &&
    wordsOf(request) !== "" && !isAboutCompaction(request);
}

/** The first of a session's requests that ask the agent for something, and the latest ones, oldest first. */
export function asksOf(handoff: Handoff): { first?: Request; recent: Request[] } {
  const requests = requestsOf(handoff);
  const early = requests.slice(0, MOST_ASKS).filter(isAsk).slice(0, 5);
  const first = early.find(standsAlone) ?? early.find(({ text }) => !isAcknowledgement(text));
  return { first, recent: requests.slice(-MOST_ASKS).filter(isAsk) };
}

/** The latest request that says more than "go on". A "yes" to a question does. */
export function latestAsk(recent: readonly Request[]): Request | undefined {
  return recent.findLast(({ text, context }) => !isAcknowledgement(text) || context?.includes("?"));
}
