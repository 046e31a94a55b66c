import { hasOption, operandsOf } from "./options.ts";
import { HOLE, pathOf, type Paths, type Step } from "./step.ts";

/** What a shell remembers from one command to the next. A subshell gets a copy. */
export interface Scope {
  directory: string;
  via: Step[];
  /** Where `popd` and `cd -` return to. */
  pushed: Pick<Scope, "directory" | "via">[];
  previous?: Pick<Scope, "directory" | "via">;
  variables: Map<string, string>;
  /** The assignments that programs get, as typed, by name. */
  exported: Map<string, string>;
  pipefail: boolean;
  errexit: boolean;
  /** The paths on which this shell has exited. */
  exits: Paths;
}

/** The scope of a subshell. */
export function innerScope(scope: Scope): Scope {
  const { variables, exported } = scope;
  return {
    ...scope,
    variables: new Map(variables),
    exported: new Map(exported),
    exits: { zero: [], nonzero: [] },
  };
}

/** The scope at the start of a command line. The home folder is known only if the directory lies in one. */
export function firstScope(directory: string): Scope {
  const home = /^(?:\/home\/[^/]+|\/root(?=\/|$)|(?:\w:)?[\\/]Users[\\/][^\\/]+)/.exec(directory)?.[0];
  return {
    directory: directory || HOLE,
    via: [],
    pushed: [],
    variables: new Map(home ? [["HOME", home]] : []),
    exported: new Map(),
    pipefail: false,
    errexit: false,
    exits: { zero: [], nonzero: [] },
  };
}

function move(scope: Scope, step: Step): void {
  const here = { directory: scope.directory, via: scope.via };
  // An option in `cd /d D:\shop`, but alone it is Git Bash's name for a drive.
  const args = step.args.filter((arg) => arg !== "/d" || step.args.length === 1);
  const [target = scope.variables.get("HOME") ?? HOLE] = operandsOf(args);
  let there = { directory: pathOf(target, here.directory), via: target.startsWith("/") ? [] : here.via };
  if (step.name === "popd") there = scope.pushed.at(-1) ?? { directory: HOLE, via: [] };
  else if (step.args[0] === "-") there = scope.previous ?? { directory: HOLE, via: [] };
  if (step.name !== "cd") {
    scope.pushed = step.name === "popd" ? scope.pushed.slice(0, -1) : [...scope.pushed, here];
  }
  Object.assign(scope, { directory: there.directory, via: [...there.via, step], previous: here });
}

/** Sets the options that `set` or a shell's own arguments name. */
export function setOptions(scope: Scope, args: readonly string[]): void {
  const pipefail = args.indexOf("pipefail");
  if (pipefail !== -1) scope.pipefail = !args[pipefail - 1]?.startsWith("+");
  if (hasOption(args, /^(?:-[a-z]*e|errexit)/)) scope.errexit = true;
}

/** Applies what a step does to its own shell. */
export function applyBuiltin(scope: Scope, step: Step): void {
  const { name, args } = step;
  if (name === "cd" || name === "pushd" || name === "popd") move(scope, step);
  else if (name === "set") setOptions(scope, args);
  else if (name === "read" || name === "unset") {
    for (const variable of args) {
      scope.variables.set(variable, HOLE);
      scope.exported.delete(variable);
    }
  }
}
