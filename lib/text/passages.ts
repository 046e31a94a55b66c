import { head } from "./clip.ts";

/** A sentence that someone wrote, or a run of pasted lines. Joined, passages give back their text. */
export interface Passage {
  text: string;
  pasted: boolean;
}

const LONGEST_SENTENCE = 600;
const SENTENCE_END = /[.!?…]["'”’)\]*]{0,3} +(?![a-z]{1,3}\.)|[。！？]/g;
const ABBREVIATION = /(?:\b(?:e\.g|i\.e|etc|vs|cf|z\.B)|^\s*\d+)\. +$/;
const FENCE = /^ {0,8}(?:```|~~~)/;

/** After a line break, or where a long piece of JSON is pasted behind some words: `this fails: {"type":…` */
const LINE_START = /(?<=\n)|(?=\[?\{"[\w$@-]{1,60}":)(?<=\p{L}[:.?]? )(?=[^\n]{300})/u;
const JSON_LINE = /^\s{0,8}\[?\{"[\w$@-]{1,60}":[^]*[}\]],?\s*$/;

const MACHINE_START =
  /^\s{0,80}(?:\[?\d{2,4}[-:/]\d\d[-:/]\d\d|\[?(?:TRACE|DEBUG|INFO|WARN(?:ING)?|ERROR|FATAL|FAIL(?:ED)?|PASS(?:ED)?)\b|at \S+(?: \(|:\d)|File "|Traceback |npm (?:ERR|WARN|warn|error)|(?:error|warning|fatal|note)(?:\[\w+\])?: |\w*(?:Error|Exception): |@@ |diff --git|[+-]{3} |\$ |\/\/|\/\*|#include|\d+\s*[|→]|[\w./-]+:\d+[:( ]|[✓✔✗✘×●] |E {3}|"[\w$@./-]{1,60}": |"""|(?:import|export|const|let|var|def|fn|func|class|return|from) [\w{*(].{0,200}[=({:;'"])/;
const MACHINE_END = /(?:[{}]|[)\]'"\w][;]|[([]|=>|[)\]}"],)\s{0,8}$/;
const PLAIN_PROSE = /^[A-Za-z ,.:!?'-]*\n?$/;
const WORDS = /(?:^|\s)[("'“]?\p{L}[\p{L}\p{M}'’-]{0,30}[.,:;!?)"”]{0,2}(?=\s|$)/gu;
const UNSPACED = /[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]/;

/** Whether a line reads as a program's output or as code, rather than as a person's writing. */
function looksPasted(line: string): boolean {
  if (MACHINE_START.test(line)) return true;
  if (PLAIN_PROSE.test(line)) return false;
  const outsideCode = line.replace(/`[^`]{0,200}`/g, "code").trim();
  if (UNSPACED.test(outsideCode)) return MACHINE_END.test(outsideCode);
  const words = outsideCode.match(WORDS) ?? [];
  if (words.length >= 6 && words.length * 14 > outsideCode.length) return false;
  if (MACHINE_END.test(outsideCode)) return true;
  return outsideCode.length > 12 && words.length < 4 && words.join("").length < outsideCode.length * 0.3;
}

/** A line's sentences, each with the space after it. One with no end in sight is cut at a word. */
export function sentencesOf(line: string): string[] {
  const sentences: string[] = [];
  let start = 0;
  const cutAt = (end: number): void => {
    while (end - start > LONGEST_SENTENCE) {
      const space = line.slice(start, start + LONGEST_SENTENCE).lastIndexOf(" ") + 1;
      const length = space > 1
        ? space
        : head(line.slice(start, start + LONGEST_SENTENCE + 1), LONGEST_SENTENCE).length;
      sentences.push(line.slice(start, start += length));
    }
    if (end > start) sentences.push(line.slice(start, start = end));
  };
  for (const match of line.matchAll(SENTENCE_END)) {
    const end = match.index + match[0].length;
    const endsLine = end >= line.length - 1 && !line.slice(end).trim();
    if (!endsLine && !ABBREVIATION.test(line.slice(Math.max(start, end - 12), end))) cutAt(end);
  }
  cutAt(line.length);
  return sentences;
}

/** Splits a message into sentences and runs of pasted lines. */
export function passagesOf(text: string): Passage[] {
  const passages: Passage[] = [];
  const add = (piece: string, pasted: boolean): void => {
    const last = passages.at(-1);
    if (last && (pasted && last.pasted || !piece.trim())) last.text += piece;
    else passages.push({ text: piece, pasted });
  };
  const lines = text.split(LINE_START);
  const lastFence = lines.findLastIndex((line) => FENCE.test(line));
  let fenced = false;
  let wrapped = "";
  const addProse = (): void => {
    const several = wrapped.length > 300;
    for (const sentence of sentencesOf(wrapped)) add(sentence, several && looksPasted(sentence));
    wrapped = "";
  };
  for (const [index, line] of lines.entries()) {
    const fence = FENCE.test(line);
    // Comments and strings inside pasted code read like prose, but are indented with it.
    const nested = (!wrapped || wrapped.length < 200 && !wrapped.trim()) &&
      passages.at(-1)?.pasted === true && /^(?: {4}|\t)\s*[^\s*-]/.test(line);
    const pasted = fenced || fence || nested ||
      (line.length <= 300 ? looksPasted(line) : JSON_LINE.test(line));
    // A fence that nothing closes must not swallow the words after it.
    if (fence) fenced = !fenced && index < lastFence;
    // A sentence that was wrapped by hand goes on in lower case after a long line.
    const previous = lines[index - 1] ?? "";
    const continues = previous.length > 50 && /[\p{L},;] ?\n$/u.test(previous.slice(-3)) &&
      /^ {0,4}\p{Ll}/u.test(line);
    if (wrapped && (pasted || !continues)) addProse();
    if (pasted) add(line, true);
    else wrapped += line;
  }
  addProse();
  return passages;
}
