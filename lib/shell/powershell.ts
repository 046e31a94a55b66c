/** Stands for a backslash while a translation is parsed, since in PowerShell it escapes nothing. */
export const BACKSLASH = "\ue000";
const FAILURE_BLOCK = "\ue001";

/** A here-string, a string, a comment, an escape, a block's head such as `if ($x) {`, a word, or one sign. */
const TOKEN =
  /@(['"])\n[^]*?(?:\n\1@|$)|'[^']*(?:''[^']*)*'?|"[^"`]*(?:`[^][^"`]*)*"?|#.*|`[^]|(?:if|elseif|else|foreach|for|while|try|catch|finally)\s*(?:\([^{}\n]{0,300}\))?\s*\{|\$\{\w+\}|[*\d]?>>?(?:&\d)?|&&|\|\||\$[\w:]+ *= *|[$@]?\(|[^\s'"`;|&(){}>]+|[^]/gi;
/** `; if ($LASTEXITCODE -ne 0) {` */
const ON_FAILURE = /[;\n]\s{0,40}if ?\((?:\$LASTEXITCODE(?: -ne 0)?|-not \$\?|!\$\?)\)\s*\{/gi;

const POSIX_NAMES: Record<string, string> = {
  "set-location": "cd",
  "sl": "cd",
  "push-location": "pushd",
  "pop-location": "popd",
  "get-content": "cat",
  "gc": "cat",
  "select-string": "grep",
  "sls": "grep",
  "findstr": "grep",
  "write-host": "echo",
  "write-output": "echo",
  "remove-item": "rm",
  "del": "rm",
  "copy-item": "cp",
  "copy": "cp",
  "move-item": "mv",
  "move": "mv",
  "tee-object": "tee",
};

/** The POSIX program that does what a PowerShell command does, or else the same name. */
export function posixName(name: string): string {
  return Object.hasOwn(POSIX_NAMES, name) ? POSIX_NAMES[name]! : name;
}

function quoted(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

function withVariables(text: string): string {
  return text.replace(/\$env:/gi, "$").replace(/\$LASTEXITCODE/gi, "$?").replace(/^\$null$/i, "/dev/null");
}

function translate(token: string, startsStatement: boolean): string {
  if (/^@['"]\n/.test(token)) return quoted(token.slice(3, -3).slice(0, 2000).replace(/\n[^\n]*$/, "\n"));
  if (token.startsWith("'")) return quoted(token.slice(1, -1).replaceAll("''", "'"));
  if (token.startsWith('"')) return withVariables(token).replaceAll("`n", "\n").replaceAll("`", "\\");
  if (token.startsWith("`")) return `\\${token[1] ?? ""}`;
  if (token.startsWith("#")) return "\n";
  // Whatever heads a block, all that we know is that it may run.
  if (token.endsWith("{")) return "\ntest || { :\n";
  if (token === "}") return "\n}";
  if (token === "select" && startsStatement) return "select-object";
  if (/^[$@]?\($/.test(token)) return "$( ";
  if (token.startsWith("*>")) return token.endsWith("&1") ? "2>&1" : `&${token.slice(1)}`;
  if (token === "&" && startsStatement) return "";
  const assigned = startsStatement && /^\$(env:)?(\w+) *= *$/i.exec(token);
  return assigned ? `${assigned[1] ? "export " : ""}${assigned[2]}=` : withVariables(token);
}

/** A POSIX command line that runs the same commands as one of PowerShell's, under the same conditions or looser ones. */
export function fromPowerShell(command: string): string {
  const source = command.replaceAll("\\", BACKSLASH).replace(ON_FAILURE, ` || ${FAILURE_BLOCK} `);
  const pieces: string[] = [];
  let last = "\n";
  for (const [token] of source.matchAll(TOKEN)) {
    const starts = /^(?:[;|]|&&|\|\|)$|(?:\n|[({] )$/.test(last);
    const text = token === FAILURE_BLOCK ? "{ " : translate(token, starts);
    // A statement that begins with a value prints it, and what is assigned may be a command's output.
    if (starts && /^["'$[]/.test(text)) pieces.push("echo ");
    if (/^(?:export )?\w+=$/.test(last) && /^[a-z]/i.test(token)) pieces.push("$_; >/dev/null ");
    if (text !== ";" || !starts) pieces.push(text);
    // A method, as in `[IO.File]::WriteAllText(…)`, may do anything.
    if (token === "(" && /[.:]\w+$/.test(last)) pieces.push("method\n");
    if (/[^ \t]/.test(token) && !token.startsWith("`\n")) last = text;
  }
  return pieces.join("");
}
