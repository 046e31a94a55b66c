import { gradeOf, isUnmistakable, RANDOM, STRONG } from "./grade.ts";
import { matches } from "./matches.ts";
import type { Secret } from "./secret.ts";

// A word with a digit in it, between spaces, quotes, brackets or signs. Digits are quick to search for.
const WORD = /\d(?<=([^\s"'`(),:=<>[\]\\]{0,64}))([^\s"'`(),:=<>[\]\\]*={0,2})/g;
const REACH = 80;

// A symbol where code has none: `W3lcome!23`, `Spring2025$`, `P4ss@word`, but not `pkg@1.2`, `repo#12`, `a%20b`
const PASSWORD =
  /^(?!.*(?:[{}|/;]|\d\.\d|\.[a-z]|&&|=$|%[\dA-F]{2}|\*\*))(?:[A-Za-z][\w.-]*[!$%&*]|[A-Z]\w*[#@]|\w*\d[A-Za-z]\w*[#@])/;
const PASSWORD_LABEL =
  /passw|passphrase|\bpwd?\b|secret|(?:log|sign)[ -]?in|auth(?!or)|credential|creds|connect|bcrypt|\buser\b|[ /]-?p[ :]/i;
const LABEL_AFTER = /^\S? (?:is|as) (?:the|my|our|your) (?:\w+ ){0,2}(?:password|token|api key)\b/i;

// Not an id (`req_…`), a commit, a UUID or a path
const TOKEN =
  /^(?![a-z]+_|[\da-f]{40}$|[\da-f]{8}-|[/.]?[a-z]{2,}[/.-]|.*[/.][a-z]{3,}[/.-])[\w+/=.~-]{24,}$/;
const TOKEN_LABEL =
  /(?:api|access|secret|private|license|unseal|this|my|new)[ _-]?keys?\b|\btoken\b|secret|authorization|bearer|credential|login|[?&]code=/i;
// Between a label and a word, this says that the word is something else, or of another sentence or field.
const OTHER =
  /commit|sha\d*\b|hash|digest|fingerprint|checksum|public|ids?\b|session|request|trace|nonce|state|[.?!] |["'], ?\\?["']\w+\\?["']:|, \w+: /i;

/**
 * Words that are unlike anything but a secret, and have a label close by on their line. This finds secrets in
 * calls, commands and sentences whose grammar we do not know.
 */
export function nearLabels(text: string): Secret[] {
  return matches(WORD, text).flatMap(({ 1: head = "", 2: rest = "", index }) => {
    if (head.length + rest.length < 8) return [];
    const value = (head + rest).replace(/[.;?]$/, "");
    const start = index + 1 - head.length;
    const end = start + value.length;
    const isNamed = /\d\d|[!@#$%]/.test(value) && LABEL_AFTER.test(text.slice(end, end + REACH));
    const isPassword = value.length <= 64 && PASSWORD.test(value);
    if (!isNamed && !isPassword && !TOKEN.test(value)) return [];
    const reach = text.slice(Math.max(0, start - REACH), start);
    const before = reach.slice(reach.lastIndexOf("\n") + 1);
    const gap = before.split(TOKEN_LABEL).slice(1).at(-1);
    const isLabelled = isNamed ||
      (isPassword ? PASSWORD_LABEL.test(before) : gap !== undefined && !OTHER.test(gap));
    if (!isLabelled || gradeOf(value) < (isNamed || isPassword ? STRONG : RANDOM)) return [];
    const sure = (isNamed || /passw|api.?key/i.test(before)) && /[A-Z]/.test(value) && isUnmistakable(value);
    return [{ start, end, sure }];
  });
}
