import { type Value, valueAt } from "./value_at.ts";

/** A value that is given to a name, and how. */
export interface Assignment {
  name: string;
  /** The character before the name. */
  before: string;
  /** `beside` is the weakest link: a space, or the next argument. */
  link: "sign" | "markup" | "beside";
  /** The link as it is written. */
  sign: string;
  /** Whether `Bearer` or the like stands before the value. */
  scheme: boolean;
  value: Value;
  /** A few characters after the value. */
  after: string;
  /** Whether it is written as in a shell or a `.env` file: `NAME=value`. */
  environment: boolean;
}

// Most mentions go on with plain words or end a sentence, and need no closer look.
const PROSE = /[`,]?(?: [a-z]{1,15}[.,]? [a-z]|[\w/-]|\.\s)/y;
const NAME = /(?<=([^\w.-]?)([\w.-]{0,80}))/y;

/** What can stand between a name and its value. The first that fits is taken. */
const LINKS: [Assignment["link"], RegExp][] = [
  // `name: X⏎ value: `, `key="X" value=`, `--name X --value `
  [
    "markup",
    /\\{0,3}["']?(?:,?\s{1,24}[+-]? {0,24}|,)\\{0,3}["']?(?:(?:\w{1,9}:)?(?:value|default)\\{0,3}["']? {0,8}[:=]|-value) {0,4}/iy,
  ],
  // `<key>X</key><string>`, `<password>`, `name="X">`, `<X type="text"><![CDATA[`
  ["markup", /<\/(?:key|name)>\s{0,24}<(?:string|value)>/iy],
  ["markup", /(?:\\{0,3}"| \w{1,24}=[^<>\n]{1,160})?>(?:<!\[CDATA\[|(?=[^<>\s]{1,4096}<\/))/y],
  // `: string = `, `: str | None = `, ` As String = `, `[] = `
  ["sign", /(?:\??: {0,2}[\w&[\]<>'?]{1,32}(?: \| \w{1,16}| str){0,3}|(?: as)? string|\[\d{0,4}\]) = /iy],
  // `=`, `": `, `'] = `, ` := `, ` => `, `:** `, `=${X:-`, `") || `, `: >-⏎`, `: !!str `
  [
    "sign",
    /(?:\\{0,3}["'`]|\*\*)?[\])]?[ \t]{0,40}(?:=> |(?:=>|={2,3} ?|\|\| ?|\?\? ?)(?=\\?["'])|[:?]=|:-(?! )|=(?![=>])|:(?!:))(?:\*\*(?= ))?[ \t]{0,40}(?:[|>]-? ?\r?\n {1,24}|\r?\n {1,24}- |!!str )?/y,
  ],
  // `define('X', '…')`, `setPassword("…")`, `--password …`, `ENV X …`, `| password | … |`
  ["beside", /(?:\\{0,3}["'], ?|\()(?=\\{0,3}["'])|(?:\\{0,3}["'`])?(?: {1,24}\| {1,24}| {1,24}|\t)(?!-)/y],
];

// `Bearer `, `'Bearer ' + `, `Token token=`, any word before a long one after `Authorization:`
const SCHEME =
  /(?:\\{0,3}["'`])?(?:bearer|basic|token|api-?key|key|bot|negotiate|ntlm|oauth|(?<=authorization.{1,6})[\w-]{2,24}(?= [\w+/.-]{20})) {1,4}(?:token=|\\{0,3}["'] ?\+ ?)?/iy;
// `base64:`, `pass:`, `SecretStr(`, `[]byte(`, the `[` of a list
const WRAPPER =
  /base64:|pass:|(?:Secret\w{0,8}(?:::new)?|\[\]byte|Buffer\.from|String::from|Some)\((?=\\{0,3}["'])|\[(?=\\{0,3}["'][\w-]{16})/y;

/** The assignment to a name that ends at `index`, if there is one. */
export function assignmentAt(text: string, index: number): Assignment | undefined {
  PROSE.lastIndex = index;
  if (PROSE.test(text)) return;
  for (const [link, form] of LINKS) {
    form.lastIndex = index;
    const sign = form.exec(text)?.[0];
    if (!sign) continue;
    SCHEME.lastIndex = WRAPPER.lastIndex = form.lastIndex;
    const scheme = link !== "beside" && SCHEME.test(text);
    const value = valueAt(text, (scheme ? SCHEME : WRAPPER.test(text) ? WRAPPER : form).lastIndex);
    if (!value) return;
    NAME.lastIndex = index;
    const [, before = "", name = ""] = NAME.exec(text) ?? [];
    const environment = sign === "=" && /^-?[A-Z][A-Z\d_]+$/.test(name);
    const after = text.slice(value.end, value.end + 3);
    return { name, before, link, sign, scheme, value, after, environment };
  }
}
