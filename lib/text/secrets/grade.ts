/** No secret at all: a variable, a placeholder, a path. */
const STAND_IN = 0;
/** Letters, perhaps joined: `letmein`, `my-signing-key`, `base64-encoded`. */
export const WORDS = 1;
/** With digits or symbols: `hunter2`. */
export const MIXED = 2;
/** What a password policy asks for: `Hunter2024`, `p@ssw0rd`. */
export const STRONG = 3;
/** Made by a machine. */
export const RANDOM = 4;

const STAND_INS = [
  // $DB_PASS, $pass, $(cat f), ${x}, #{x}, {{ x }}, {x.y}, %PASS%, %s, !Ref, __X__, our own mark
  /^\$(?:[A-Z_][A-Z\d_]*|[a-z_][A-Za-z_]*\d?|[A-Z][A-Za-z]+|\d)(?:$|[-.:/[{\\])|^\$\(|[$#]\{|\{\{|^\{[\w.!]*\}?$|^%(?:\w+%|\(|s\b|[A-Z\d_]+$)|^!!?[A-Za-z]+$|^__\w+__$|\[redacted/,
  // <token>, [password], sk-..., xxxx, ****, your-key-here
  /^[<[](?:\D*$|.*[>\]]$)|\.\.\.|…|xxxx|\*\*\*|^[^\p{L}\d]*$|^your[a-z]*$/iu,
  /^(?=\D*$).*(?:\b|_)(?:your|example|placeholder|redacted|dummy|fake|here|todo|insert|replace|change_?me)(?:\b|_)/i,
  // The label over again, or a word that settings and types use
  /^(?:my|the)?[_-]?(?:pass(?:w(?:or)?d|phrase)?|pwd|secret|(?:api|access)?[_-]?(?:key|token))$/i,
  /^(?:true|false|null|none|undefined|empty|unset|default|string|number|boolean|text|bytes|varchar|unknown|required|optional|(?:en|dis)abled|hidden|hashed|encrypted|masked|missing|invalid|inherit|always|never|auto|prompt|value)[!?]?$|^(?:required|nullable)\|/i,
  // https://…, ./key.pem, /run/secrets, C:\keys, secrets.txt, me@example.com
  /^[a-z][a-z\d+]*:\/\/|^arn:|^(?:~|\.\.?)\/|^(?:\/[a-z.][a-z\d._-]*){2}(?:\/|$)|^\/Users\/|^[A-Z]:(?:\\|$)|^[\w./@-]+\.(?:[cm]?[jt]sx?|py|go|rs|rb|sh|md|txt|json|ya?ml|toml|env|pem|key|p12|com|org|net|io|test)(?::\d+)*$/,
  // ^1.2.3, 2024-01-31, 8080:80, 0x1F, a regular expression
  /^[~^v]?\d+\.\d[\d.]*(?:$|-)|^\d{4}-\d\d-\d\d|^\d+:\d+$|^0x[\da-fA-F]{1,8}U?L?$|\(\?[:=!]|\[\^|-[9zZ]\]|\\[dswx]/,
];

// Digits that belong to a term: base64, SHA-256, Uint8Array; v2, 2FA; 16-character, 90days, #1234
const TERMS =
  /(?:base|sha|md|utf|aes|rsa|[hre]s|int|float|vec|argon|pbkdf|oauth|erc|pkcs|fido|ed|x)[-_]?(?:[1258]|1[126]|20|32|58|64|128|256|384|512|509|25519)(?=id\b|url|\b|_|[a-z]{5})|(?:\b|_)(?:v\d|2fa|s3|k8s|1password|auth0)(?:\b|_)|^\d+(?:-\d+)?(?:-[a-z]+|[a-z]{1,2}|days|bits?|\+)$|^#\d+$/gi;

/** Whether most of a value is spelt in words, as names and paths are. */
export function isWordy(value: string): boolean {
  if (/^[\da-f-]*\d[\da-f-]*$/i.test(value.slice(0, 64))) return false;
  const words = (value.match(/[A-Z]?[a-z]{2,}|[A-Z]{3,}(?![a-z])/g) ?? [])
    .filter((word) => word.length > 2 && /[aeiouy]/i.test(word) && !/[^aeiouy]{4}|q[^ul]/i.test(word));
  return words.join("").length >= value.replace(/[-_./:]/g, "").length * 0.62;
}

/** How much a value looks like a secret, from `STAND_IN` to `RANDOM`. */
export function gradeOf(whole: string): number {
  const value = whole.slice(0, 200);
  if (value.length < 4 || STAND_INS.some((kind) => kind.test(value))) return STAND_IN;
  const rest = value.replace(TERMS, "");
  const jumbled = /[A-Za-z]\d+[A-Za-z]|\d[A-Za-z]+\d|[a-z][A-Z]{2}.*[a-z][A-Z]/.test(rest);
  if (jumbled && /^[\w+/=.~%:|-]{16,}$/.test(value) && !isWordy(value)) return RANDOM;
  const symbol = /[!@#$%^&*+=?~]/.test(rest);
  if (!symbol && !/\d/.test(rest)) return WORDS;
  const kinds = [/\p{Ll}/u, /\p{Lu}/u, /\d/].filter((kind) => kind.test(rest)).length + Number(symbol);
  return kinds >= 3 && value.length >= 8 ? STRONG : MIXED;
}

/** Whether a value could not be a name either, as `Auth0Client` could. */
export function isUnmistakable(value: string): boolean {
  const grade = gradeOf(value);
  return grade === RANDOM || grade === STRONG && /\d.*\d|[!@#$%&*]/.test(value);
}
