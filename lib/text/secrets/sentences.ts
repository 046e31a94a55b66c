import { gradeOf, isUnmistakable, MIXED, RANDOM, STRONG, WORDS } from "./grade.ts";
import type { Secret } from "./secret.ts";
import { type Value, valueAt } from "./value_at.ts";

const NOUN = /\b(?:(pass(?:wor[dt]|wd|phrase|code|e)?|pwd?)|secret|token|key)\b/iy;
// What may come before the verb: ` (until May)`, ` for the staging box`
const ASIDE =
  / \([^()\n]{1,60}\)|(?: (?:for|of|on|to|in|at|from|i|we|you|they|that|which)(?: (?!is |was )[^\s,;]{0,40}[^\s,;.:]){1,7}?(?=:\s| (?:is|was|to|=) ))/iy;
// ` is now `, `'s `; or more loosely ` to `, ` -> `, `:⏎`
const VERB =
  /(?:(['’]s| (?:is|was|ist|lautet|es|est|é)(?: (?:now|still|just|actually|currently|set to|changed to|this)){0,2}:?(?=\s))| (?:to|as|be|[-–—→]|->)(?= )| ?[:=])\s{0,12}(?:```\w{0,8}\s{1,4}|\*\*)?| /iy;
// `name: value` and `name = value` are left to the rules of assignments, which know code. `passe` has none.
const ASSIGNED = /^(?!passe)\w+ ?[:=][^\n]*$/i;
// Code, emphasis, a path, a version or a standard: `hash(x2)`, `a=1`, `**not`, `src/v2`, `Python3.12`, `NIST-800`
const REMARK =
  /^[\w.]+[([<]\D*\d?$|^[A-Za-z_]+=|^[#*]\D*$|^\\u|^\w+[/.][a-z_]{2}|^[a-z]+_\w+_|\d\.\d|^[A-Z\d]+(?:-[A-Z\d]+)+$/;
// `'swordfish'`, `"open sesame 9"`, `"three plain words"`, but not `"too short"` or `"DB_PASSWORD"`
const QUOTED_PASSWORD = /^(?!.*\b(?:the|is|to|not)\b)(?:[A-Za-z][a-z-]+|.*\d.*|[a-z]+(?: [a-z]+){2,})$/;
const COMMIT_OR_UUID = /^(?:[\da-f]{40}|[\da-f]{8}-[\da-f-]{27})$/;

function matchAt(form: RegExp, { text, index }: { text: string; index: number }): RegExpExecArray | null {
  form.lastIndex = index;
  return form.exec(text);
}

/** The lowest grade at which what follows "password" is the password, and not a remark on it. */
function passwordBar({ text, quote }: Value, { noun, stated }: { noun: string; stated: boolean }): number {
  // "pass" is mostly a verb.
  if (/^pass$/i.test(noun)) return stated || /\d\d$|[!@#$%]/.test(text) ? STRONG : RANDOM;
  if (!stated) return /[a-z]\d{3}|\d[a-z]+\d/.test(text) ? MIXED : STRONG;
  return (quote && quote !== "`" ? QUOTED_PASSWORD : /^[a-z]{16,}$/).test(text) ? WORDS : MIXED;
}

/** The value that a sentence gives to a noun, and the lowest grade at which it is a secret. */
function statementOf(text: string, match: RegExpExecArray): [Value | undefined, number] | undefined {
  const { 0: noun, 1: password, index } = match;
  const end = index + noun.length;
  const before = text.slice(Math.max(0, index - 12), index);
  if (/(?:public|cache|primary|host|idempotency|page) $/i.test(before)) return;
  const aside = matchAt(ASIDE, { text, index: end })?.[0] ?? "";
  const verb = matchAt(VERB, { text, index: end + aside.length });
  if (!verb || !aside && ASSIGNED.test(noun + verb[0])) return;
  const value = valueAt(text, VERB.lastIndex);
  if (!value) return;
  if (password) return [value, passwordBar(value, { noun, stated: Boolean(verb[1]) })];
  const isPlainKey = /^key$/i.test(noun) && !/\b(?:api|access|secret|license) $/i.test(before);
  return isPlainKey && COMMIT_OR_UUID.test(value.text) ? undefined : [value, RANDOM];
}

/** Secrets that a sentence gives away: "the password for staging is …". A noun may be at any of `starts`. */
export function sentences(text: string, starts: number[]): Secret[] {
  const found: Secret[] = [];
  let read = 0;
  for (const index of starts) {
    const noun = index >= read && matchAt(NOUN, { text, index });
    const [value, bar = RANDOM] = noun && statementOf(text, noun) || [];
    if (!value) continue;
    if (value.text.length > 100) read = value.end;
    if (value.text.length < (bar === RANDOM ? 16 : 6) || bar > WORDS && value.text.includes(" ")) continue;
    const grade = gradeOf(value.text);
    if (grade < bar || grade < RANDOM && REMARK.test(value.text)) continue;
    found.push({ start: value.start, end: value.end, sure: isUnmistakable(value.text) });
  }
  return found;
}
