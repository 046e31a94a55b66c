import { MIXED, RANDOM, STRONG, WORDS } from "./grade.ts";
import { matches } from "./matches.ts";
import type { Secret } from "./secret.ts";
import { secretsAt } from "./secrets_at.ts";

/** What comes right before a secret, and its lowest grade. Each starts with what is quick to search for. */
const LEADS: [lead: RegExp, bar: number][] = [
  // Any tool's `-u me -p `
  [/ -[uU] \S{1,64} -[pP] (?![a-z]*\d\b|\d+\b)/g, MIXED],
  // `echo … | sudo -S`, `echo me:… | chpasswd`
  [
    /\becho (?:-n )?(?:\\?["']?\w{1,32}:)?(?=\S{1,200} ?\| ?(?:sudo -S|[^|\n]{0,80}(?:--password-stdin|--with-token|chpasswd)))/g,
    WORDS,
  ],
  [/sqlplus(?: -\w{1,9})? \w{1,64}\//g, WORDS],
  [/\bnet user \S{1,64} /g, MIXED],
  [/rabbitmqctl (?:add_user|change_password) \S{1,64} /g, WORDS],
  [/vault login /g, RANDOM],
  [/IDENTIFIED(?: WITH \w{1,32})? BY /g, WORDS],
  [/identified(?: with \w{1,32})? by (?='[^']{1,64}';)/g, WORDS],
  // `login("me", `, `auth=("me", `, `jwt.sign(claims, `
  [
    /\((?<=(?:[aA]uth|[lL]ogin|Credentials?|[cC]onnect(?:ion)?)(?: ?= ?)?\()(?:[^(),\n]{1,80}, ?){1,2}(?=\\?["'][^\s"']{1,64}["'])/g,
    STRONG,
  ],
  [/jwt\.(?:sign|verify|encode|decode)\((?:\{[^{}]{0,200}\}|[^,\n]{1,80}), ?(?=\\?["'])/g, WORDS],
  // Any cookie can be a session: `Cookie: a=b; c=`
  [/=(?<=[cC]ookie\\?["']?:? \\?["']?(?:[^\s;"']{1,400}; ){0,20}[\w.-]{1,64}=)/g, RANDOM],
  // An entry of .netrc; a line of .pgpass, which is host:port:database:user:password
  [/login (?<=(?:machine \S{1,128}|default)\s{1,16}login )\S{1,128}\s{1,16}password /g, WORDS],
  [/:(?:5432|\*):[\w*-]{1,64}:[\w*-]{1,64}:/g, WORDS],
  // `login is admin / `, `creds: admin:`, `user/pass: admin/`
  [
    /[/:](?<=(?:login|creds|credentials|\/pass(?:word)?)(?: is| are|:) [\w.@-]{1,64} ?.) ?(?![a-z_]+[/.])/gi,
    MIXED,
  ],
  [/[bB]earer /g, RANDOM],
  // "The password is", in other languages
  [/ontraseña(?: es|:) /g, MIXED],
  [/[码ド호ь](?<=密码|パスワード|비밀번호|[пП]ароль) ?[は是为는：:=] ?/g, MIXED],
];

/** Secrets that a fixed phrase gives away, such as `IDENTIFIED BY …`. */
export function phrases(text: string): Secret[] {
  let found: Secret[] = [];
  for (const [form, bar] of LEADS) {
    const leads = matches(form, text);
    if (leads.length === 0) continue;
    found = found.concat(secretsAt(text, { starts: leads.map((lead) => lead.index + lead[0].length), bar }));
  }
  return found;
}
