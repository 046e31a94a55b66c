import { hasOption, operandsOf } from "./options.ts";
import { isGit, type Step } from "./step.ts";

const names = (list: string): Set<string> => new Set(list.split(/\s+/));

/** Programs that print the text of files, or filter their input. */
const PRINTERS = names(
  "cat nl head tail sed awk grep egrep rg ag jq yq bat less more tac cut sort uniq strings diff",
);
/** Programs that print nothing that could pass for another's result. */
const QUIET = names(
  ` cd pushd popd export unset set local declare readonly read source . true false : test [ break continue wait trap sleep
  shopt ulimit umask alias mkdir mktemp rmdir chmod kill pkill killall pwd which type command date wc ls dir tree du df
  stat file basename dirname realpath readlink whoami id uname hostname nproc echo printf start-sleep test-path`,
);
const OTHERS = names(
  `find fd tr cmp comm column paste rev seq fold xxd od hexdump base64 md5 md5sum shasum sha1sum sha256sum ps pgrep lsof
  ss netstat top free uptime printenv locale man whereis where expr bc cloc tokei dig ping open clear gci measure`,
);
/** `get-childitem`, `format-table`, `where-object` */
const LOOKING_CMDLET =
  /^(?:(?:get|format|convertto|convertfrom|resolve|split|join)-\w+|\w+-object|out-(?:string|null|host))$/;
/** `go list`, `npm view`, `docker compose ps` */
const QUERY =
  /^(?:go (?:env|list|doc|mod (?:why|graph))|(?:npm|pnpm|yarn|pip3?|uv pip|brew|gem|cargo|mise) (?:ls|list|view|info|show|why|outdated|freeze|tree|metadata|search|current|which|whoami)|(?:docker(?: compose)?|kubectl) (?:ps|images|inspect|get|describe)|(?:go|node|npm|java|python3?) (?:version|-version|-v|-V)$|gofmt -[ld](?!.* -w))(?: |$)/;
/** `sed -i`, `sort -o`, `find -delete` */
const WRITING_OPTION: Record<string, RegExp> = {
  sed: /^(?:-[a-zA-Z]*i|--in-place)|(?:^|[;/\d] ?)w [\w./]+$/,
  awk: /^inplace$|system ?\(|print[^;}]{0,200}> ?"/,
  yq: /^(?:-i|--inplace)$/,
  sort: /^(?:-o|--output)/,
  find: /^-(?:delete|fprint)/,
};

/** The command that `xargs`, `find -exec` or `fd -x` runs. */
export function delegateOf(
  { name, args }: Pick<Step, "name" | "args">,
): Pick<Step, "name" | "args"> | undefined {
  const at = name === "xargs"
    ? args.indexOf(operandsOf(args, /^-[InPLdsa]$/)[0] ?? "")
    : name === "find" || name === "fd"
    ? args.findLastIndex((arg) => /^(?:--?exec\S*|-ok|-[xX])$/.test(arg)) + 1 || -1
    : -1;
  return args[at] ? { name: args[at], args: args.slice(at + 1) } : undefined;
}

/** Whether a command is an everyday one that leaves the text of every file alone, redirections aside. */
export function onlyLooks(step: Pick<Step, "name" | "args"> & { program?: string }): boolean {
  const { name, args } = step;
  if (args.length <= 4 && hasOption(args, /^--(?:help|version)$/)) return true;
  if (/^[^/].*\//.test(step.program ?? "")) return false;
  if (name === "source" || name === ".") {
    return /(?:activate|env|rc|profile|nvm\.sh)(?:\.\w+)?$/i.test(args[0] ?? "");
  }
  if (Object.hasOwn(WRITING_OPTION, name) && hasOption(args, WRITING_OPTION[name]!)) return false;
  const delegate = delegateOf(step);
  if (delegate) return delegate.name !== "xargs" && delegate.name !== name && onlyLooks(delegate);
  return PRINTERS.has(name) || QUIET.has(name) || OTHERS.has(name) || name === "xargs" ||
    LOOKING_CMDLET.test(name) || QUERY.test([name, ...args.slice(0, 8)].join(" "));
}

/** Whether a step is one of those that print nothing of interest when they succeed. */
export function isQuiet(step: Step): boolean {
  return QUIET.has(step.name) && onlyLooks(step) || isGit(step, "add", "status", "mv", "rm") ||
    step.name === "git" && step.args.includes("--stat") ||
    ["rm", "cp", "mv", "touch", "ln"].includes(step.name) || step.name === "sed" && !onlyLooks(step);
}

/** The steps that show stored text, in which any line at all may stand. A filter of another's output is none. */
export function replayers(steps: readonly Step[]): Step[] {
  const filters = new Set(steps.flatMap(({ filters }) => filters));
  return steps.filter((step) =>
    (PRINTERS.has(step.name) && !filters.has(step) && step.input === undefined && onlyLooks(step) ||
      delegateOf(step) ||
      isGit(step, "log", "show", "grep") && hasOption(step.args, /%[Bb]|^[^-%]*:|^-h$/)) &&
    (step.muted || !step.writes.length)
  );
}
