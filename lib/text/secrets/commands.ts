import { MIXED, RANDOM, WORDS } from "./grade.ts";
import { matches } from "./matches.ts";
import type { Secret } from "./secret.ts";
import { secretsAt } from "./secrets_at.ts";

/** A tool, the flag that takes its secret, and the lowest grade at which a value is taken for one. */
const FLAGS: [tool: RegExp, flag: RegExp, bar: number][] = [
  // `-u me:`, `-sSu "me:`, `--user=me:`; a key as the user; a cookie
  [
    /^(?:curl|http)/,
    / (?:-[a-zA-Z]{0,4}[uU] ?|--(?:proxy-)?user[ =]|-a |--auth[ =])\\?["']?[^\s:"']{0,64}:(?!\/\/)/g,
    WORDS,
  ],
  [/^curl/, / (?:-u ?|--user[ =])\\?["']?(?=[\w-]{16,200}:)/g, RANDOM],
  [/^curl/, /(?: -b \\?["']?|; )[\w.-]{1,64}=/g, RANDOM],
  [/^(?:mysql|maria|7z|unrar)/, / -p(?=\S)/g, WORDS],
  [/^sshpass/, /^ -p ?/g, WORDS],
  [/^mongo|login/, / -p /g, WORDS],
  [/-cli/, / -a /g, WORDS],
  [/^(?:sqlcmd|bcp|zip|unzip|mosquitto|ipmitool)/, / -P ?/g, WORDS],
  [/^(?:ldap|security)/, / -w /g, WORDS],
  [/^ssh-keygen/, / -[NP] /g, WORDS],
  [/^openssl/, / pass:| -k /g, WORDS],
  [/^(?:smbclient|lftp)/, / -[uU] ?\S{1,64}?[%,]/g, WORDS],
  [/^htpasswd/, /^ -\w*b\w*(?: [^\s-]\S*){1,2} /g, MIXED],
  [/^nuget/, / -k /g, RANDOM],
  [/^gh secret/, / (?:-b|--body)[ =]/g, MIXED],
  [/^secret generic/, / --from-literal[ =]\\?["']?[\w.-]{1,64}=/g, RANDOM],
  [/^Convert/, /^ (?:-String )?/g, WORDS],
];
const TOOL =
  /\b(?<!\.)(?:curl|https?(?= )|mysql(?:dump|admin|sh)?|mariadb|7za?|unrar|sshpass|mongo(?:sh|dump|restore|export|import)?|(?:docker|podman|az|oc|cf|registry) login|(?:redis|valkey)-cli|sqlcmd|bcp|(?:un)?zip|mosquitto_[ps]ub|ipmitool|ldap[a-z]{3,6}|security(?= add-)|ssh-keygen|openssl|smbclient|lftp|htpasswd|nuget|gh secret|secret generic|ConvertTo-SecureString)\b/g;
// The rest of one command, over continued lines. It ends at the next command, or where a sentence goes on.
const ARGUMENTS = /^(?:\\? +\r?\n|\\\r?\n|(?! (?:&&|\|\|?|and|then|run) |; \w+ )[^\n]){0,600}/;

/** Secrets that a well-known tool takes with a flag of its own, such as `sshpass -p …`. */
export function commands(text: string): Secret[] {
  if (!/ -[-a-zA-Z]/.test(text)) return [];
  // A command also ends where the same tool is named again, so that no text is read once for each mention.
  const next = new Map<string, number>();
  return matches(TOOL, text).reverse().flatMap(({ 0: tool, index }) => {
    const start = index + tool.length;
    const rest = ARGUMENTS.exec(text.slice(start, next.get(tool)))?.[0] ?? "";
    next.set(tool, index);
    return FLAGS.filter(([name]) => name.test(tool)).flatMap(([, flag, bar]) =>
      secretsAt(text, { starts: matches(flag, rest).map((lead) => start + lead.index + lead[0].length), bar })
    );
  });
}
