import { clipMiddle } from "./clip.ts";
import { plain } from "./plain.ts";

const MARK = "[redacted]";

// Every pattern starts at a literal and consumes what it scans, or scans a bounded stretch, so
// the time stays linear on hostile text. None goes by entropy: hashes and UUIDs must survive.
const PRIVATE_KEY =
  /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:[^]{0,200}?[A-Za-z0-9+/]{16}[^-]{0,16000}-----END [A-Z0-9 ]{1,40}-----|(?:(?:\s|\\[nr]){0,16}[A-Za-z0-9+/=]{16,}){1,400})/g;

const TOKEN =
  /(?:\b|(?<=\\[nrt]|_))(?:sk-(?:ant-|proj-|or-|svcacct-)[\w-]{12,}|sk-(?=[\w-]{0,40}[A-Z0-9])[\w-]{20,}|[sr]k_(?:live|test)_\w{12,}|whsec_\w{20,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{16,}|x(?:ox[abeprs]|app)-[\w-]{10,}|(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30,}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,}|(?:npm_|hf_|gsk_|xai-|lin_api_|dop_v1_|shpat_|sbp_|ntn_)[A-Za-z0-9]{30,}|pypi-AgE[\w-]{20,}|hvs\.[\w-]{24,}|SG\.[\w-]{16,64}\.[\w-]{16,}|AGE-SECRET-KEY-1\w{40,}|eyJ[\w-]{8,400}\.eyJ[\w-]{8,}(?:\.[\w-]*)?|hooks\.slack\.com\/services\/[\w/]{20,}|discord\.com\/api\/webhooks\/[\w/-]{20,})/g;

const URL_PASSWORD = /(:\/\/[^\s:/@]{0,128}:)[^\s/]{1,256}(?=@)/g;

const HEADER =
  /(authorization\\?["']?:? {0,4}\\?["']?(?:basic|token|bearer) {1,4}|bearer {1,4}(?=[\w.~+/=-]{0,64}\d))[\w.~+/=-]{12,}/gi;

const ASSIGNMENT =
  /((?:(pass(?:word|wd|phrase))|secret|token|(?:api|access|account|private|secret)[_ -]?key)(?:_[a-z]{1,12})?\\?["']?(?: {0,4}[:=] {0,4}| is )(?:\\?["'])?)([^\s"'`\\,;&()<>[\]{}]{6,})(?![(\w])/gi;

// Most texts hold none of these, and they are far cheaper to look for than the patterns.
const LONG_WORD = /[\w-]{15}/;
const NAMED = /(?:ss(?:word|wd|phrase)|secret|token|key)(?:_[a-z]{1,12})?\\?["']?(?: {0,4}[:=]| is )/i;

/** Code assigns to such names all the time, so the value must look like a secret too. */
function redactAssigned(whole: string, name: string, password: string | undefined, value: string): string {
  if (/^[$/~.*]|^[A-Za-z_]\w*\.[A-Za-z_]/.test(value)) return whole;
  const random = /\d/.test(value) && /[A-Za-z]/.test(value);
  const literal = /(?:\S=|["'])$/.test(name);
  const secret = password ? /\d/.test(value) || literal : random && value.length >= 12 ||
    literal && value.length >= 32;
  return secret ? name + MARK : whole;
}

/** The text with keys, tokens, private keys and passwords replaced by a mark. */
export function redact(text: string): string {
  let rest = LONG_WORD.test(text) ? text.replace(TOKEN, MARK) : text;
  if (rest.includes("PRIVATE KEY")) rest = rest.replace(PRIVATE_KEY, MARK);
  if (rest.includes("://")) rest = rest.replace(URL_PASSWORD, `$1${MARK}`);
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
