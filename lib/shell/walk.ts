import type { AndOr, Assignment, Command, For, If, Pipeline, Redirection, SyntaxNode, While } from "unbash";
import { invocationOf } from "./invocation.ts";
import { parse } from "./parse.ts";
import { BACKSLASH } from "./powershell.ts";
import { applyBuiltin, firstScope, innerScope, type Scope, setOptions } from "./scope.ts";
import { type Ending, HOLE, isKnown, pathOf, type Paths, type Step } from "./step.ts";
import { expand, type Expanded, expandFields, type Surroundings } from "./words.ts";

const MOST_NODES = 600;
const LONGEST_PIPE = 16;
const MOST_ROUNDS = 12;
const MOST_SHELLS = 8;

/** A command line as steps, each of which knows the endings that lead to it. */
export interface Flow {
  steps: Step[];
  end: Paths;
}

interface Context extends Pick<Step, "writes" | "muted" | "timed" | "loop" | "repeated"> {
  /** Shared by the whole walk, which gives up when `room` is used up. */
  line: { steps: Step[]; room: number };
  source: string;
  shells: number;
  scope: Scope;
  /** The endings after which the innermost loop may have been left. */
  breaks: Ending[];
}

const union = (...lists: Ending[][]): Ending[] => [...new Set(lists.flat())];
const either = ({ zero, nonzero }: Paths): Ending[] => union(zero, nonzero);
const zero = (endings: Ending[]): Paths => ({ zero: endings, nonzero: [] });
const nonzero = (endings: Ending[]): Paths => ({ zero: [], nonzero: endings });
const undecided = (endings: Ending[]): Paths => ({ zero: endings, nonzero: endings });
const merge = (...all: Paths[]): Paths => ({
  zero: union(...all.map((paths) => paths.zero)),
  nonzero: union(...all.map((paths) => paths.nonzero)),
});

function subshell(node: SyntaxNode, paths: Paths, context: Context): Paths {
  const scope = innerScope(context.scope);
  return merge(visit(node, paths, { ...context, scope }), scope.exits);
}

/** Walks what may not run. Afterwards, the variables that it set are unknown. */
function branch(node: SyntaxNode, paths: Paths, context: Context): Paths {
  const { variables } = context.scope;
  const before = new Map(variables);
  const after = visit(node, paths, context);
  for (const [name, value] of variables) if (before.get(name) !== value) variables.set(name, HOLE);
  return after;
}

/** Expands words in turn. `paths` moves on past the commands that they run. */
function expander(paths: Paths, context: Context): Surroundings & { paths: Paths } {
  return {
    paths,
    variables: context.scope.variables,
    directory: context.scope.directory,
    substitute(script) {
      if (context.shells >= MOST_SHELLS) context.line.room = 0;
      this.paths = subshell(script, this.paths, {
        ...context,
        source: script.source ?? context.source,
        shells: context.shells + 1,
        writes: ["/dev/null"],
      });
    },
  };
}

function redirected(redirects: readonly Redirection[], around: Surroundings, context: Context): Context {
  let { writes, muted } = context;
  let diverted = false;
  for (const redirect of redirects) {
    if (redirect.type !== "Redirect" || !redirect.target || !redirect.operator.includes(">")) continue;
    const target = expand(redirect.target, around).value;
    const errors = redirect.descriptor?.type === "FileDescriptor" && redirect.descriptor.value === 2;
    if (redirect.operator === ">&" && /^[\d-]$/.test(target)) muted ||= errors && diverted;
    else {
      writes = [...writes, pathOf(target.toLowerCase() === "nul" ? "/dev/null" : target, around.directory)];
      muted ||= errors || redirect.operator.includes("&");
      diverted ||= !errors;
    }
  }
  return { ...context, writes, muted };
}

/** The command line that a step hands to another shell, and that shell's dialect. */
function scriptOf({ name, args, input }: Step): [string | undefined, "powershell"?] {
  if (name === "pwsh" || name === "powershell" || name === "cmd") {
    const at = args.findIndex((arg) => /^(?:-c|-command|\/c)$/i.test(arg));
    return [at === -1 ? undefined : args.slice(at + 1).join(" "), "powershell"];
  }
  if (!/^(?:ba|z|da)?sh$/.test(name)) return [undefined];
  const at = args.findIndex((arg) => /^-[a-z]*c[a-z]*$/.test(arg));
  return [at !== -1 ? args[at + 1] : args.every((arg) => /^-[^n]*$/.test(arg)) ? input : undefined];
}

function exit({ args: [status], after }: Step, { scope }: Context): Paths {
  const all = either(after);

  const paths = status === undefined
    ? after
    : status === "0"
    ? zero(all)
    : isKnown(status)
    ? nonzero(all)
    : undecided(all);
  Object.assign(scope.exits, merge(scope.exits, paths));
  return zero([]);
}

function command(node: Command, paths: Paths, outer: Context): Paths {
  const { scope, line } = outer;
  const around = expander(paths, outer);
  const assign = ({ name, value, append }: Assignment): Expanded & { name: string } => {
    const word = value.type === "Word" && !append ? expand(value, around) : { value: HOLE, text: "" };
    if (!node.name || node.args.some(({ type }) => type === "Assignment")) {
      scope.variables.set(name, word.value);
    }
    const text = word.value === word.text && word.text.includes(" ") ? `"${word.text}"` : word.text;
    return { name, value: `${name}=${word.value}`, text: `${name}=${text}` };
  };
  const environment = new Map(scope.exported);
  for (const { name, text } of node.prefix.filter((part) => part.type === "Assignment").map(assign)) {
    environment.set(name, text);
  }
  const words = [...node.name ? [node.name] : [], ...node.args].flatMap((word) => {
    if (word.type === "Word") {
      return word.text === "$?" && node.name?.value === "exit" ? [] : expandFields(word, around);
    }
    const assigned = assign(word);
    if (node.name?.value === "export") scope.exported.set(word.name, assigned.text);
    return assigned;
  });
  const context = redirected(node.redirects, around, outer);
  if (!node.name && !node.redirects.length) {
    return around.paths === paths ? zero(either(paths)) : around.paths;
  }

  const invocation = invocationOf(words, scope.directory);
  const step: Step = {
    ...invocation,
    text: [...environment.values(), invocation.text].join(" "),
    timed: invocation.timed || context.timed,
    via: scope.via,
    after: around.paths,
    writes: context.writes,
    input: node.redirects.find((redirect) => redirect.type === "HereDoc")?.body.text,
    filters: [],
    muted: context.muted,
    loop: context.loop,
    repeated: context.repeated,
  };
  if (step.name === "exit" || step.name === "return") return exit(step, context);

  const [script, dialect] = scriptOf(step);
  const inner = script && context.shells < MOST_SHELLS && isKnown(script) && parse(script, dialect);
  if (inner) {
    const shell = { ...scope, exported: environment, pipefail: false, errexit: false };
    setOptions(shell, step.args);
    const own = { source: inner.source, shells: context.shells + 1, timed: step.timed, scope: shell };
    return subshell(inner.script, step.after, { ...context, ...own });
  }

  line.steps.push(step);
  applyBuiltin(scope, step);
  const ends = { zero: [{ step, ok: true }], nonzero: [{ step, ok: false }] };
  if (step.name === "break" || step.name === "continue") context.breaks.push(...ends.zero);
  if (node.name?.value !== "exec" || !step.name) return ends;
  return exit({ ...step, args: [], after: ends }, context);
}

function pipeline({ commands, prefixes }: Pipeline, paths: Paths, context: Context): Paths {
  const { steps } = context.line;
  const first = steps.length;
  if (commands.length > LONGEST_PIPE) context.line.room = 0;
  let failed: Ending[] = [];
  for (const [at, member] of commands.slice(0, LONGEST_PIPE).entries()) {
    const start = steps.length;
    if (at && context.scope.pipefail) [failed, paths] = [union(failed, paths.nonzero), zero(paths.zero)];
    // A later member of a pipe does not see the status of the one before it.
    if (at) paths = undecided(either(paths));
    paths = (commands.length > 1 ? subshell : visit)(member, paths, context);
    for (const step of steps.slice(first, start)) step.filters.push(...steps.slice(start));
  }
  paths = merge(paths, nonzero(failed));
  const negated = prefixes.filter(({ type }) => type === "Negation").length % 2;
  return negated ? { zero: paths.nonzero, nonzero: paths.zero } : paths;
}

function chain({ commands, operators }: AndOr, paths: Paths, context: Context): Paths {
  for (const [at, member] of commands.slice(0, MOST_NODES).entries()) {
    if (!at) paths = visit(member, paths, context);
    else if (operators[at - 1] === "&&") {
      paths = merge(visit(member, zero(paths.zero), context), nonzero(paths.nonzero));
    } else paths = merge(branch(member, nonzero(paths.nonzero), context), zero(paths.zero));
  }
  return paths;
}

function conditional(node: If, paths: Paths, context: Context): Paths {
  const ends: Paths[] = [];
  for (const { clause, then } of [node, ...node.elif]) {
    const tested = visit(clause, paths, context);
    ends.push(branch(then, zero(tested.zero), context));
    paths = nonzero(tested.nonzero);
  }
  return merge(...ends, node.else ? branch(node.else, paths, context) : zero(paths.nonzero));
}

function loop(
  node: For | While | Extract<SyntaxNode, { type: "ArithmeticFor" | "Select" }>,
  paths: Paths,
  outer: Context,
): Paths {
  const { scope } = outer;
  const text = outer.source.slice(node.pos, node.end).replaceAll(BACKSLASH, "\\");
  const context: Context = { ...outer, breaks: [], loop: outer.loop ?? { text, directory: scope.directory } };
  const around = expander(paths, outer);
  const words = node.type === "For" ? node.wordlist?.flatMap((word) => expandFields(word, around)) ?? [] : [];
  paths = around.paths;
  if (
    node.type === "For" && words.length && words.length <= MOST_ROUNDS &&
    words.every(({ value }) => isKnown(value))
  ) {
    for (const { value } of words) {
      scope.variables.set(node.name.value, value);
      paths = visit(node.body, paths, context);
    }
    return merge(paths, zero(context.breaks));
  }
  context.repeated = true;
  if ("name" in node) scope.variables.set(node.name.value, HOLE);
  if (node.type === "While") paths = visit(node.clause, paths, context);
  const entered = either(paths);
  return merge(branch(node.body, zero(entered), context), zero(union(entered, context.breaks)));
}

function visit(node: SyntaxNode, paths: Paths, context: Context): Paths {
  if (--context.line.room < 0) return paths;
  switch (node.type) {
    case "Script":
    case "CompoundList":
      return node.commands.reduce((before, statement) => visit(statement, before, context), paths);
    case "Statement": {
      if (node.background) return zero(union(either(paths), either(subshell(node.command, paths, context))));
      const after = visit(node.command, paths, context);
      // `set -e` may end the shell, but it is ignored where the caller wraps the line in a condition of its own.
      const { exits, errexit } = context.scope;
      if (errexit) exits.nonzero = union(exits.nonzero, after.nonzero);
      return after;
    }
    case "Command":
      return command(node, paths, context);
    case "Pipeline":
      return pipeline(node, paths, context);
    case "AndOr":
      return chain(node, paths, context);
    case "If":
      return conditional(node, paths, context);
    case "For":
    case "While":
    case "ArithmeticFor":
    case "Select":
      return loop(node, paths, context);
    case "Case":
      return merge(zero(either(paths)), ...node.items.map(({ body }) => branch(body, paths, context)));
    case "Subshell":
      return subshell(node.body, paths, context);
    case "BraceGroup":
      return visit(node.body, paths, context);
    case "Redirected":
      return visit(node.command, paths, redirected(node.redirects, expander(paths, context), context));
    case "Function":
      return zero(either(paths));
    default:
      // `[[ … ]]` and `(( … ))` end either way, and do nothing else.
      return visit(parse("test")!.script, paths, context);
  }
}

/** The steps of a command line. Undefined if it cannot be parsed or has too many. */
export function walk(
  text: string,
  { directory, dialect }: { directory: string; dialect?: "powershell" },
): Flow | undefined {
  const parsed = parse(text, dialect);
  if (!parsed) return undefined;
  const line = { steps: [], room: MOST_NODES };
  const end = subshell(parsed.script, zero([{ ok: true }]), {
    line,
    source: parsed.source,
    shells: 0,
    scope: firstScope(directory),
    breaks: [],
    writes: [],
    muted: false,
    timed: false,
    repeated: false,
  });
  return line.room < 0 ? undefined : { steps: line.steps, end };
}
