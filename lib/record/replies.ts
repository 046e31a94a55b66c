import type { Notes, Request } from "../model/handoff.ts";
import { clipEnd, tail } from "../text/clip.ts";
import { isAcknowledgement } from "../text/cues.ts";
import { sentencesOf } from "../text/passages.ts";
import { oneLine } from "../text/plain.ts";
import { scrub } from "../text/redact.ts";

/** `Shall I?`, `**Go on?**`, `(Or not?)`, but neither `(10 → 7 → ?)` nor `It asks "why?"` */
const ASKS = /(?:[\p{L}\p{N}`*_)"”'’\]%] ?[?？]|^\(.*[?？]\))[\s*_]{0,4}$/u;
/** What may follow a question without answering it. */
const AFTERTHOUGHT =
  /^[(*_]*(?:if|once|otherwise|or|let me know|just|say|tell|please|i(?:['’](?:d|ll)| (?:can|could|will|would|recommend|suggest|lean))|my|that (?:would|will|way)|this (?:would|will)|it(?:['’]d| would| will))\b/i;
const OPTION = /^[\s*#]{0,8}(?:Option )?(\d{1,2}|[A-E])[.):]/;
const ORDINALS = ["first", "second", "third", "fourth", "fifth"];
const ANSWER_START =
  /^(?:y(?:es|ep|eah|up)|no(?:pe)?|ok(?:ay)?|sure|both|neither|either|all of|the \w+ one|option|\d{1,2})\b/i;
const SKILL = /^[/$](?:prep-compact:)?prep-compact$/;
const DRAFT = /^[ \t`>]{0,8}(?:\/compact )?(goal: .*\| next: .*)$/gm;

function closingLines(reply: string): string[] {
  return reply.split("\n").map((line) => line.trim()).filter(Boolean).slice(-8);
}

/** The question that a reply closes on, with the options listed under it. */
export function closingQuestion(reply: string): string | undefined {
  const lines = closingLines(tail(reply, 1200));
  const isOption = (line: string): boolean => OPTION.test(line) || /^[-*•] /.test(line);
  const at = lines.findLastIndex((line) => !isOption(line));
  const options = lines.slice(at + 1);
  const sentences = sentencesOf(lines[at] ?? "");
  const last = sentences.findLastIndex((sentence) => ASKS.test(sentence));
  // "Why? Because…" asks nothing.
  const isOpen = last === sentences.length - 1 || AFTERTHOUGHT.test(sentences[last + 1] ?? "");
  const asked = isOpen ? sentences.findIndex((sentence) => ASKS.test(sentence)) : -1;
  if (asked === -1 && !options.some((line) => ASKS.test(line))) return undefined;
  // "Shall I?" means nothing without the sentence before it.
  const start = asked > 0 && (sentences[asked]?.length ?? 0) < 40 ? asked - 1 : Math.max(0, asked);
  return clipEnd(oneLine([sentences.slice(start).join(""), ...options].join(" ")), 500);
}

/** For an answer that means little alone, such as "yes" or "the second one": what it answered. */
export function answeredBy(answer: string, reply: string): string | undefined {
  if (!reply || answer.length > 160) return undefined;
  const question = closingQuestion(reply);
  const ordinal = ORDINALS.findIndex((word) => answer.toLowerCase().includes(`the ${word}`)) + 1;
  const choice = ordinal ? String(ordinal) : /(?:^|\s|#)(\d{1,2}|[A-E])(?:$|[\s.,)])/.exec(answer)?.[1];
  const chosen = choice && answer.length < 30
    ? reply.split("\n").findLast((line) => OPTION.exec(line)?.[1] === choice)
    : undefined;
  if (chosen && !question?.includes(oneLine(chosen))) {
    return clipEnd(oneLine(`${clipEnd(chosen, 200)} ${question ?? ""}`), 400);
  }
  if (question && (answer.length <= 30 && !/[?？]$/.test(answer) || ANSWER_START.test(answer))) {
    return question;
  }
  const last = isAcknowledgement(answer) ? oneLine(closingLines(reply).at(-1) ?? "") : "";
  return last.length > 15 ? clipEnd(last, 200) : undefined;
}

/** A message less any draft that the user pasted into it, which is our own text. */
export function withoutDraft(text: string): string {
  return text.includes("| next: ") ? text.replace(DRAFT, "").trim() : text;
}

/** Whether a request only runs our skill, or only hands over its draft. */
export function isAboutCompaction({ text, context }: Pick<Request, "text" | "context">): boolean {
  return SKILL.test(context ?? "") || SKILL.test(text) || withoutDraft(text) === "";
}

/** The decisions of the last draft in a text; undefined if it has none, or only the skill's template. */
export function notesOf(text: string): Notes | undefined {
  if (!text.includes("| next: ") || text.length > 100_000) return undefined;
  const draft = [...text.matchAll(DRAFT)].at(-1)?.[1] ?? "";
  const slot = draft.split(" | ").find((part) => part.startsWith("decisions:"))?.slice("decisions:".length);
  if (!slot) return undefined;
  const notes: Notes = { decided: "", constraints: "", blockers: "" };
  for (const part of slot.split(/;\s*(?=(?:decided|constraints|blockers)=)/)) {
    const [, key = "decided", value = ""] = /^\s*(?:(decided|constraints|blockers)=)?(.*)$/.exec(part) ?? [];
    const words = value.trim().replace(/^(?:…|none|n\/a)$/i, "");
    notes[key as keyof Notes] = clipEnd(scrub(words), 1500);
  }
  return notes.decided || notes.constraints || notes.blockers ? notes : undefined;
}
