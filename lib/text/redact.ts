import { clipMiddle } from "./clip.ts";
import { plain } from "./plain.ts";

const MARK = "[redacted]";

// Every pattern starts at a literal and consumes what it scans, or scans a bounded stretch, so
// the time stays linear on hostile text. None goes by entropy: hashes and UUIDs must survive.
const PRIVATE_KEY =
  /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:[^]{0,200}?[A-Za-z0-9+/]{16}[^-]{0,16000}-----END [A-Z0-9 ]{1,40}-----|(?:(?:\s|\\[nr]){0,16}[A-Za-z0-9+/=]{16,}){1,400})/g;

const TOKEN =
  /(?:\b|(?<=\\[nrt]|_))(?:sk-(?:ant-|proj-|or-|svcacct-)[\w-]{12,}|sk-(?=[\w-]{0,40}?\w{16})[\w-]{20,}|[sr]k_(?:live|test)_\w{12,}|whsec_\w{20,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{16,}|x(?:ox[abeprs]|app)-[\w-]{10,}|(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30,}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,}|(?:npm_|hf_|gsk_|xai-|lin_api_|dop_v1_|shpat_|sbp_|ntn_)[A-Za-z0-9]{30,}|pypi-AgE[\w-]{20,}|hvs\.[\w-]{24,}|SG\.[\w-]{16,64}\.[\w-]{16,}|AGE-SECRET-KEY-1\w{40,}|eyJ[\w-]{8,400}\.eyJ[\w-]{8,}(?:\.[\w-]*)?|hooks\.slack\.com\/services\/[\w/]{20,}|discord\.com\/api\/webhooks\/[\w/-]{20,})/g;

const URL_PASSWORD =
  /(:\/\/(?:[^\s:/@]{0,128}:(?!\d{1,5}[/?])|(?=[\w-]{20,200}@)))(?:[^\s/]{1,256}|[^\s@"']{1,128})(?=@)/g;

const OPTION_PASSWORD =
  /((?:^|\s)(?:-u|--user) ["']?[^\s:]{1,64}:(?![\d$])|\bmysql\w{0,8} [^\n]{0,200}?(?<= )-p(?=\S))["']?[^\s"']{4,}/g;

const HEADER =
  /(authorization\\?["']?:? {0,4}\\?["']?(?:basic|token|bearer) {1,4}|bearer {1,4}(?=[\w.~+/=-]{0,64}\d))[\w.~+/=-]{12,}/gi;

const ASSIGNMENT =
  /(?<name>(?:(?<password>pass(?:word|wd|phrase)|_p(?:ass|wd)\b)|secret|token|(?:api|access|account|private|secret)[_ -]?key|(?<vague>_key|session))(?:_[a-z]{1,12})?[\\"'*`]{0,3}(?<sign> {0,4}(?:=>|[:=>])\*{0,2} {0,4}| is | ))(?:(?<quote>\\?["'`])(?<quoted>[^\s"'`\\]{6,})|(?<bare>[^\s"'`\\,;&()<>[\]{}]{6,})(?![(\w]))/gi;

// Most texts hold none of these, and they are far cheaper to look for than the patterns.
const LONG_WORD = /[\w-]{15}/;
const NAMED = /pass|_pwd|secret|token|key|session/i;

/** Whether a value is too much of a jumble to be a word, a name in code or a path. */
function isJumble(value: string): boolean {
  const changes = value.match(/[a-z][A-Z\d]|[A-Z]\d|\d[A-Za-z]/g)?.length ?? 0;
  return value.length >= 16 && changes * 6 >= value.length && /[a-z]/.test(value) && /[A-Z]/.test(value) &&
    /\d/.test(value);
}

/** Code and prose use such names all the time, so the value must look like a secret too. */
function redactAssigned(whole: string, ...match: unknown[]): string {
  const [offset, text, groups] = match.slice(-3) as [number, string, Record<string, string | undefined>];
  const { name = "", password, vague, sign = "", quote = "", quoted, bare = "" } = groups;
  const value = quoted ?? bare;
  const assigned = sign !== " " || /(?:^|\s)--[\w-]*$/.test(text.slice(Math.max(0, offset - 30), offset));
  const reference = /^[$/~.*]|^[A-Za-z_]\w*\.[A-Za-z_]/.test(value);
  const literal = sign === "=" || sign === " " || /["']/.test(quote);
  const mixed = /\d/.test(value) && /[A-Za-z]/.test(value);
  const plausible = password
    ? /\d/.test(value) || literal
    : mixed && value.length >= 12 || literal && value.length >= 32;
  return isJumble(value) || assigned && !vague && !reference && plausible ? name + quote + MARK : whole;
}

/** The text with keys, tokens, private keys and passwords replaced by a mark. */
export function redact(text: string): string {
  let rest = LONG_WORD.test(text) ? text.replace(TOKEN, MARK) : text;
  if (rest.includes("PRIVATE KEY")) rest = rest.replace(PRIVATE_KEY, MARK);
  if (rest.includes("://")) rest = rest.replace(URL_PASSWORD, `$1${MARK}`);
  if (/-u |--user |mysql/.test(rest)) rest = rest.replace(OPTION_PASSWORD, `$1${MARK}`);
  if (/earer |ization/i.test(rest)) rest = rest.replace(HEADER, `$1${MARK}`);
  return NAMED.test(rest) ? rest.replace(ASSIGNMENT, redactAssigned) : rest;
}

/** Transcript text made fit to store or show: plain and redacted. */
export function scrub(text: string): string {
  return redact(plain(text));
}

// Wider than any secret, so that one which straddles the cut is still seen whole.
const OVERLAP = 40_000;

/** Scrubbed text within `length`, at a cost that does not grow with what is clipped. */
export function scrubWithin(text: string, length: number): string {
  return clipMiddle(scrub(clipMiddle(text, length + OVERLAP)), length);
}

/** A copy of JSON data with every string scrubbed. */
export function scrubDeep<T>(data: T): T {
  return JSON.parse(JSON.stringify(data, (_, value) => typeof value === "string" ? scrub(value) : value));
}

/** Like `scrub`, for a pin. */
export const scrubPin = scrub;
