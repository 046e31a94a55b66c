import type { Role } from "./telling.ts";
import type { Unit } from "./units.ts";

// These only rank what does not all fit. In a language that they do not know, rare words and place decide.

/** `Let me look at the tests.`, `Now I'll run it:`, `I’m going to rerun the probe.` */
const COMMENTARY =
  /^(?:(?:now|next|first|then|so|ok|okay|good|great|perfect|excellent|right|alright|finally)[,.!]? ){0,2}(?:let me|let['’]s|i['’]ll|i will|i['’]m (?:going|about|now|\w+ing)|i am \w+ing|i need to|i want to|we need to|now (?:\w+ing|update|add|run|fix|check)|(?:check|runn|look|read|wait)ing)\b/i;
const FINDING =
  /\b(?:because|cause[sd]?|root|the (?:issue|problem|bug|fix|reason|culprit)|found|turns out|actually|instead|rather than|decid\w+|chose|confirmed|never|n['’]t|not|no longer|cannot|fail\w*|broke\w*|wrong|miss(?:ing|es)|revert\w*|still|remain\w*|left|blocked|unchanged|only|must|so that|workaround)\b/i;
const QUESTION = /[?？]\s*$/;

const ROLES: Partial<Record<Role, number>> = {
  answered: 1.25,
  conclusion: 1.15,
  report: 0.6,
  trace: 0.7,
};

/** Whether a sentence only announces what the agent is about to do. */
export function isCommentary({ text }: Unit): boolean {
  return (COMMENTARY.test(text) || /^Now .*:\s*$/.test(text)) &&
    !/\b(?:because|since|instead|rather than|so that)\b/i.test(text);
}

/** How much a unit counts for its form, its wording and its place in a line, whatever its words are about. */
export function salienceOf(
  unit: Unit,
  { role, index, count }: { role: Role; index: number; count: number },
): number {
  const base = ROLES[role] ?? 1;
  if (unit.form === "code") return base * 0.35;
  if (role === "remark" && isCommentary(unit)) return base * 0.45;
  const ends = role === "answered" || role === "conclusion";
  // What "2" or "yes" stood for.
  const offered = role === "answered" &&
    (QUESTION.test(unit.text) || /^(?:\d{1,2}[.)]|\(?[A-E]\)|Option )/.test(unit.text));
  const place = offered ? 1.6 : index < 2 ? 1.3 : ends && index >= count - 2 ? 1.15 : 1;
  return base * place * (FINDING.test(unit.text) ? 1.3 : 1);
}
