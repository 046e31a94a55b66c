import type { Handoff, Request, UserLine } from "../model/handoff.ts";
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
  /\b(?:please|can (?:you|we)|could (?:you|we)|let'?s|i (?:want|need|would like)|i'd like|we (?:need|should|want))\b|^[^\w`]{0,4}(?:(?:now|then|ok|okay|and|also|yeah|yes),? ){0,3}(?:add|address|build|change|check|create|debug|design|do an?|document|fix|find|help|implement|improve|investigate|make|migrate|move|port|refactor|remove|rename|replace|review|rewrite|update|write|task)\b/i;
const LEANS_BACK =
  /\b(?:it|this|that|these|those|them|both|too|again|next|more|also|same|above|instead)\b|^\W*and\b/i;
/** How a reaction to the agent's last words opens. */
const REACTS =
  /^\W*(?:yes|yeah|no|but|or|still|well|hm+|oh|sorry|wait|fair enough|are you sure|you(?:'re| are| also| said))\b/i;
/** `implement the changes`, `fix these`: an order whose object is in the conversation. */
const VAGUE = new Set(
  "implement apply make address fix change changes fixes recommended suggested suggestions recommendations"
    .split(" "),
);
/** Such a rule is for its own turn, and may have lapsed with it. */
const FOR_NOW =
  /\b(?:yet|for now|for the (?:moment|time being)|right now|just now|first|until|till|today|this (?:time|turn|step|round|pass)|at this (?:point|stage)|before (?:i|we|you))\b|まだ|暂时|先|noch nicht|todavía|pas encore/i;
const FORBIDS = /\b(?:don['’]?t|do not|no|without|hold off)\b/i;
/** `Can you explain…`, `What do I need to…?` */
const ASKS_TO_TELL =
  /\b(?:can|could) you (?:explain|clarify|show|tell)\b|^\W*(?:what|why|where|which|how)\b(?! about| if).*[?？]$/i;
const CHORE =
  /^\W{0,4}(?:(?:now|then|ok|please|can we|can you|and|let'?s),? ){0,3}(?:commit|push|rebase|merge|submit|open a pr|create a (?:branch|pr))/i;

/** How a request is shortened. */
export interface GistOptions {
  length?: number;
  /** Whether its turn is over, so that a "not yet" in it is left out. */
  past?: boolean;
}

/** A request's sentences; an empty one stands where a paste was. */
export function sentencesIn(request: Request): string[] {
  return passagesOf(wordsOf(request).replaceAll("\\\n", "\n")).flatMap(({ text, pasted }) => {
    // A heading has no full stop to part it from what follows.
    const sentence = oneLine(text).replace(/^#+ (.*[^.:?!])$/, "$1.").replace(/^(?:#+|[-*]) /, "");
    return pasted ? [""] : /[^\s\-=*_]/.test(sentence) ? [sentence] : [];
  });
}

/** Whether an order is only for the turn that it was given in. */
export function lapses(sentence: string): boolean {
  return FOR_NOW.test(sentence) && !/\b(?:never|always)\b/i.test(sentence);
}

/** Whether a request asks for work, and is not only a question or a remark. */
export function isTask(request: Request): boolean {
  const sentences = sentencesIn(request);
  // Output says "please" too, so what stands between pasted lines does not count.
  const [start, end] = [sentences.indexOf(""), sentences.lastIndexOf("")];
  const own = sentences.filter((_, at) => at < start || at > end);
  return request.via === "command" ||
    own.some((sentence) => ASKS_FOR.test(sentence) && !ASKS_TO_TELL.test(sentence));
}

/** A request in a sentence or two: its opening, and the sentences that ask for something. */
export function gistOf(request: Request, { length = GIST_LENGTH, past = false }: GistOptions = {}): string {
  const all = sentencesIn(request).filter((sentence) =>
    !(past && lapses(sentence) && FORBIDS.test(sentence))
  );
  // A lone word is a heading if it has a full stop, or else may be the start of a paste.
  const sentences = all.filter((sentence, at) =>
    at === 0 || !/^[A-Za-z]+\.$/.test(sentence) && !(all[at + 1] === "" && /^\w+$/.test(sentence))
  );
  const asking = sentences.flatMap((sentence, index) =>
    ASKS_FOR.test(sentence) || sentence.endsWith("?") ? [index] : []
  )
    .slice(0, 3);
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
    .map((index, at, all) => (at > 0 && all[at - 1] !== index - 1 ? "… " : "") + sentences[index])
    .reduce((gist, next) => gist + (/\w$/.test(gist) && /^\w/.test(next) ? "; " : " ") + next, "").trim();
  const alone = /^\S+$/.test(request.text) ? request.text : "(pasted output)";
  const pasted = sentences[Math.max(...chosen) + 1] === "" ? " (with pasted output)" : " …";
  const words = clipEnd(gist.replace(/:$/, pasted) || alone, length);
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
  if (isRoutine(words) || REACTS.test(words)) return false;
  const leans = LEANS_BACK.test(words) || sentences.includes("");
  const terms = subjectTerms(words).filter((term) => !VAGUE.has(term)).length;
  return terms >= (leans ? 9 : isTask(request) ? 1 : 4);
}

/** Whether a few words only agree, or only ask for a commit, a push or the like. */
export function isRoutine(words: string): boolean {
  return isAcknowledgement(words) || CHORE.test(words) && words.length < 80;
}

function isAsk(request: Request): boolean {
  return request.via !== "answer" && request.via !== "shell" && request.via !== "setting" &&
    wordsOf(request) !== "" && !isAboutCompaction(request);
}

/** The first of a session's requests that ask the agent for something, and the latest ones, oldest first. */
export function asksOf(handoff: Handoff): { first?: UserLine; recent: UserLine[] } {
  const requests = handoff.story.filter((line) => line.who === "user");
  const early = requests.slice(0, MOST_ASKS).filter(isAsk).slice(0, 5);
  // Nothing comes before the first for it to lean on, so it only has to be more than a greeting.
  const first =
    early.find((ask) => ask.via === "command" || subjectTerms(ask.text.slice(0, 400)).length >= 3) ??
      early.find(standsAlone) ?? early.find(({ text }) => !isAcknowledgement(text));
  return { first, recent: requests.slice(-MOST_ASKS).filter(isAsk) };
}

/** The latest request that says more than "go on". A "yes" to a question does; a remark in mid-turn does not. */
export function latestAsk(recent: readonly UserLine[]): UserLine | undefined {
  return recent.findLast((ask) =>
    ask.via === "mid_turn"
      ? (isTask(ask) || !ask.text.includes("?")) && subjectTerms(ask.text.slice(0, 400)).length >= 4
      : !isAcknowledgement(ask.text) || ask.context?.includes("?")
  );
}
