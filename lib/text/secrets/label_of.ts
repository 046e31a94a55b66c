/**
 * What a name says of its value. A person chooses a `password`, so it can be any text, while a `token` is no
 * word. A `vague` name is given to much else, so its value must look made by a machine.
 */
export type Label = "password" | "token" | "vague";

// These match a name in lower case, with a space between its words.
const VARIANT =
  /(?: (?:\d+|v|prod(?:uction)?|stag(?:e|ing)|dev|test|live|local|old|new|admin|root|base|data|value|string|b|hex|plain|confirm(?:ation)?))+$/;
// Something public, or something about a secret: `cache key`, `show password`, `token url`
const HARMLESS =
  /\b(?:public|pub|publishable|site|host|cache|primary|foreign|sort|partition|idempotency|dedupe?|lock|row|object|storage|routing|thread|gpg|page|next|continuation|cancel(?:lation)?|design|color) (?:key|token)|(?<!\bsecret) id$| (?:ids|name|file|path|dir|ur[li]|type|hash|sha|digest|fingerprint|ref|arn|count|prefix|pattern|regexp?|chars|alphabet|address)$/;
const ABOUT =
  /\b(?:show|hide|require|invalid|bad|wrong|missing|reset|change|forgot|existing|pull|use|has|is|no|enable|disable|first|second|last|render) (?:pass|secret|token)/;
const PASSWORD =
  /(?:passw(?:or[dt]|d)|pass ?(?:phrase|code)|(?:\b|db|pg|ssh|store|key|require|root|admin|bind)(?:pass|pwd?)|psk|mnemonic|secret(?: key)?|basic auth|(?:admin|user|card|sim|key) pin)$/;
const TOKEN =
  /(?:token|(?:api|access|account|app|auth|client|secret|private|master|shared|signing|encryption|license|subscription) ?keys?|authorization|\w auth|masterauth|secret id)$/;
const VAGUE =
  /\b(?:key|auth|pat|salt|cred(?:ential)?s?|sig|signature|signing|appid|session|sid)$|sess(?:ion)?id$|(?:password|secret|token|api key)[ s]/;

/** The label of a name in any spelling (`DB_PASSWORD`, `x-api-key`, `clientSecret`), if it has one. */
export function labelOf(name: string): Label | undefined {
  const words = name.replace(/([a-z])([A-Z])|([A-Za-z])(\d)/g, "$1$3 $2$4").toLowerCase()
    .replace(/[^a-z\d]+/g, " ").trim().replace(VARIANT, "");
  if (HARMLESS.test(words)) return undefined;
  if (ABOUT.test(words)) return "vague";
  if (PASSWORD.test(words)) return "password";
  if (TOKEN.test(words)) return "token";
  return VAGUE.test(words) ? "vague" : undefined;
}
