import type { Assignment } from "./assignment_at.ts";
import { isWordy, MIXED, RANDOM, STRONG, WORDS } from "./grade.ts";
import type { Label } from "./label_of.ts";

const NEVER = Infinity;
const CAPITALS = /^[A-Z][A-Z\d_]+$/;
// `Password is required`, `Mot de passe`. A wallet's twelve words may hold any word.
const MESSAGE =
  /^(?!(?:[a-z]+ ){11})(?:\p{Lu}\p{Ll}+ \D*$|.*\b(?:the|is|are|be|to|of|for|not|must|at|an?|or|and|in|with|password)\b)/u;
// A field, a constant or a translation: `current-password`, `newPassword`, `DB_SECRET`, `パスワード`
const FIELD = /[-_./]passw|Passw|^passw[a-z]*[-_.A-Z]|^[A-Z_]+$|[^ -~]/;
// What a test runner prints after `pass`: `120ms`, `test_login_v2`, `TestLogin2`, `src/a.ts`
const TEST_RESULT = /^\d[\dhms]*$|_|^Test|\/|\.\d/;
// A lexer's or a designer's token: `ident-2`, `IDENTIFIER_2`, `12000`, `#ff00aa11`, `<extra_id_0>`
const OTHER_TOKEN = /^[a-z]+\d?(?:[-_/][a-z]+\d?)+$|^[A-Z_]+\d?$|^\d+$|^[#<]/;
// A hash, a UUID, or an id with words in it: `user:8f3a…`
const ID = /^[\da-f-]+$|(?:^|[-_:/])[a-z]{3,}[-_:/]/;

/** Side by side, a name and a word are mostly a sentence or a list. */
function besidePassword({ name, sign, value: { text, quote }, after }: Assignment): number {
  const isFlag = name.startsWith("-") && (quote || after.startsWith(" -"));
  const isSetter = quote && /^[A-Z_]*PASSWORD$|(?:set|with)Passw/.test(name);
  if (isFlag || isSetter) return CAPITALS.test(text) ? MIXED : WORDS;
  // A list of fields, or the name of a secret: `"password", "email2"`, `secret "db-creds-2"`
  if (quote) return quote === "`" || /^[a-z-]+\d$/.test(text) ? NEVER : MIXED;
  const isSetting = sign.includes("|") ? after.startsWith(" |") : /.(?:[-_A-Z]|pass|pw)/.test(name);
  return isSetting && name !== "PASS" && /\d/.test(text) && /[A-Za-z]{2}/.test(text) ? MIXED : NEVER;
}

function passwordBar(assignment: Assignment): number {
  const { name, before, link, sign, value: { text, quote }, after, environment } = assignment;
  if (!environment && text.includes(" ") && MESSAGE.test(text)) return NEVER;
  // `/etc/passwd:12:daemon` is a line of grep's.
  if (before === "/" && sign === ":") return NEVER;
  if (link === "beside") return besidePassword(assignment);
  // Backticks are no string's quotes in Markdown: they hold names.
  const isString = quote && (quote !== "`" || sign.includes("="));
  if (!isString && /(?:^|-)pass\d*$/i.test(name)) return TEST_RESULT.test(text) ? RANDOM : MIXED;
  if (environment) return CAPITALS.test(text) ? MIXED : WORDS;
  if (FIELD.test(text)) return MIXED;
  if (isString || link === "markup" || sign === "=" && !text.includes("_")) return WORDS;
  // In a settings file a bare word ends its line. In code and prose it is a type, a variable or a remark.
  const endsLine = /^ ?(?:\r?\n|["\\#]|$)/.test(after);
  const isSetting = CAPITALS.test(name)
    ? endsLine || text.length > 10
    : endsLine && sign.includes(":") && !/^secret$|Secret$/.test(name);
  return isSetting && /^[a-z-]{6,}$/.test(text) && !/(?:ed|ing|ion|ble)$/.test(text) ? WORDS : MIXED;
}

function tokenBar({ name, link, scheme, value: { text }, environment }: Assignment): number {
  const isLong = text.length >= 24 && !isWordy(text);
  if (isLong && CAPITALS.test(name) && link === "beside") return STRONG;
  if (text.includes(" ")) return isLong && CAPITALS.test(name) ? STRONG : NEVER;
  if (link === "beside") return name.startsWith("-") && text.length >= 8 ? MIXED : RANDOM;
  if (isLong || environment && text.length >= 12 && !CAPITALS.test(text)) return WORDS;
  if (text.length < 8 || OTHER_TOKEN.test(text)) return RANDOM;
  return scheme && text.length >= 12 ? WORDS : MIXED;
}

function vagueBar({ name, before, link, value }: Assignment): number {
  if (link === "beside" && !name.startsWith("-")) return NEVER;
  // Outside a query, hashes and ids are filed under a plain `key` or `session` all the time.
  const isPlain = /^(?:key|sig\w*)$|session$|sid$/i.test(name) && !/[?&]/.test(before);
  return isPlain && ID.test(value.text) ? NEVER : RANDOM;
}

/** The lowest grade at which an assignment's value is a secret: the clearer the syntax, the lower. */
export function barOf(assignment: Assignment, label: Label): number {
  return { password: passwordBar, token: tokenBar, vague: vagueBar }[label](assignment);
}
