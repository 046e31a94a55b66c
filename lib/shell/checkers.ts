import { programName } from "./invocation.ts";
import { hasOption } from "./options.ts";
import type { Step } from "./step.ts";

/** Programs that run another, which may stand several words on. */
const LAUNCHER =
  /^(?:xvfb-run|cross-env|dotenv|doppler|op|c8|nyc|npx|bunx|uvx?|pipx|poetry|pipenv|pdm|hatch|rye|conda|micromamba|pixi|pnpm|npm|yarn|bun|corepack|bundle|mise|asdf|rbenv|pyenv|fvm|devbox|direnv|docker|docker-compose|podman|nix|py|python[\d.]*|php|coverage)$/;
/** These take a service or an environment before the program. */
const HOSTING = /^(?:docker|podman|nix|direnv|mise)/;
/** After a launcher, these words begin something else than a run. */
const NOT_A_RUN =
  /^(?:install|add|i|remove|rm|uninstall|update|upgrade|view|info|show|ls|list|why|outdated|which|use|init|create|pip|pull|logs|stop|-c|-e)$/;
const NOTHING_RUNS =
  /^(?:--(?:help|version|init|list\w*|list-tests|collect-only|co|dry-run|showConfig|print-config)|-h|-list)$/;
const MOST_WORDS = 9;

/** `pytest`, `go test`, `node --import tsx --test` */
const TESTS =
  /^(?:pytest|unittest|jest|vitest|mocha|ava|rspec|phpunit|pest|ctest|bats|busted|prove -\w+|invoke-pester|gotestsum|(?:jasmine|ginkgo|cargo llvm-cov)(?! [a-z]+(?: |$))|npm t|cypress run|karma start|rebar3 (?:eunit|ct)|(?:playwright|react-scripts|hardhat|manage\.py|django(?:-admin)?|artisan|ng|go|cargo(?: miri)?|cross|deno|bun|dotnet|swift|zig|mix|flutter|dart|bazel(?:isk)?|buck2?|stack|cabal|dune|lein|rails|sbt|meson|forge|terraform) (?:test|nextest)|(?:node|tsx)\b.{0,100} --test)(?= |$)/;
/** `tsc`, `ruff check`, `cargo clippy`, `prettier . --check` */
const STATIC =
  /^(?:tsc|tsgo|vue-tsc|svelte-check|eslint|oxlint|stylelint|knip|mypy|(?:based)?pyright|flake8|pylint|phpstan|psalm|rubocop|(?:swift|action|tf|hado|yaml|markdown|ansible-)lint|shellcheck|staticcheck|golangci-lint run|terraform validate|(?:ruff|ty|biome|astro|helm) (?:check|lint|ci)|(?:next|nux[it]|vite|astro|ng|react-scripts) (?:build|lint|typecheck)|(?:go|cargo|deno|dotnet|swift|mix|flutter|dart|bazel(?:isk)?|buck2?|stack|cabal|dune|sbt) (?:build|vet|check|clippy|credo|lint|compile|analyze)|dotnet format\b.{0,100} --verify-no-changes|(?:prettier|black|isort|(?:cargo|deno|terraform) fmt|ruff format|node)\b.{0,100} --?check(?:-only)?)(?= |$)/;
/** What runs whatever the project tells it to: `tox`, `make -j4`, `cmake --build out` */
const BUILDS =
  /^(?:tox|nox|ninja|msbuild|zig build|nix flake check|pre-commit run|cmake --build|xcodebuild\b.{0,300} (?:test|build)|(?:mise run|make|just|npm run) ci|make(?: all| -[js]\d*| -C \S+| \d+| \w+=\S*)*$|mvnw?\b.{0,100} (?:package|install))(?= |$)/;
const TASK_RUNNER =
  /^(?:npm|pnpm|yarn|bun|deno|mise|make|just|task|rake|turbo|nx|lerna|rush|composer|hatch|pdm|rye|pixi|devbox|mvnw?|gradlew?)$/;
/** What picks a package or a toolchain, and may be named anything: `yarn workspace e2e`, `cargo +nightly -q` */
const SELECTION =
  /^(?:(yarn) (?:workspace \S+|workspaces(?: foreach(?: --(?:from|include|exclude) \S+| -\S+)*)?)|(cargo|go)(?: -C \S+| [+-]\S+)+)(?= )/;
/** These name a project or a configuration next, which is no task. */
const BEFORE_NAME =
  /^(?:-[wCFfxpe]|-pl|--(?:env|environment|filter|prefix|workspace|cwd|dir|scope|projects?|configuration))$/;
/** `test:unit`, `:app:testDebug` and `typecheck`, but not `latest` or `checkout` */
const TEST_TASK = /(?<![a-z])(?:(?:unit|py|vi)?tests?|specs?|e2e)(?![a-z])|[a-z]Test/;
const STATIC_TASK = /(?<![a-z])(?:(?:es)?lint|type-?check|check[-:]types|tsc|vet|clippy)(?![a-z])/;
const OTHER_TASK = /(?<![a-z])(?:checks?|build|verify|validate|compile|assemble)(?![a-z])/;
const INTERPRETER = /^(?:(?:ba|z)?sh|node|tsx|bun|ruby|py|python[\d.]*|pwsh|powershell)$/;
/** `run_tests.sh`, `scripts/lint`, `tests/run.js` */
const SCRIPT = /(?<![a-z])(?:tests?|checks?|lint|spec)(?:(?![a-z])[^\\/]*|[\\/](?:run|all)[^\\/]*)$/;

/** How a step checks something. `tests` runs tests, `static` surely runs none, and `any` may. */
export interface Checker {
  kind: "tests" | "static" | "any";
  /** The file, if it is a script. */
  script?: string;
}

function ofTask(words: string[]): Checker | undefined {
  const own = words.slice(0, 7).filter((word, at) =>
    at && /^[\w:][\w:.-]*$/.test(word) && !BEFORE_NAME.test(words[at - 1]!)
  );
  // Only `make` and its like take several tasks. For the rest, what follows the task are its arguments.
  const tasks =
    /^(?:make|rake|turbo|mvn|gradle)/.test(words[0]!) || /^(?:affected|run-many)$/.test(own[0] ?? "")
      ? own
      : own.filter((word) => !/^(?:run|run-script|task)$/.test(word)).slice(0, 1);
  // These put the project or the environment first: `api-e2e:serve`.
  const projectFirst = /^(?:nx|hatch)$/.test(words[0]!) && own[0] === "run";
  const text = tasks.map((task) => projectFirst ? task.replace(/^[^:]*:/, "") : task).filter((task) =>
    !/(?:^|[:-])(?:clean|deploy|publish|setup|seed|db)(?:$|[:-])/.test(task)
  ).join(" ");
  if (TEST_TASK.test(text)) return { kind: "tests" };
  return STATIC_TASK.test(text) ? { kind: "static" } : OTHER_TASK.test(text) ? { kind: "any" } : undefined;
}

function ofWords(words: string[]): Checker | undefined {
  const text = words.join(" ");
  if (TESTS.test(text)) return { kind: "tests" };
  if (STATIC.test(text)) return { kind: "static" };
  if (BUILDS.test(text)) return { kind: "any" };
  if (TASK_RUNNER.test(words[0]!)) return ofTask(words);
}

/** How a step tests, lints or builds. Undefined if it does none of that. */
export function checkerOf({ name, program, args }: Step): Checker | undefined {
  if (hasOption(args, NOTHING_RUNS) || name === "make" && args.includes("-n")) return undefined;
  // Of `docker exec web sh -c "cd api && pytest"`, the check is the last command.
  const hosted = HOSTING.test(name) && /^(?:ba)?sh -l?c$/.test(args.slice(-3, -1).join(" ")) &&
    !/[;|\n]/.test(args.at(-1)!);
  const all = hosted ? [...args.slice(0, -3), ...args.at(-1)!.split("&&").at(-1)!.trim().split(" ")] : args;
  // Any other quoted argument stays one word, so that nothing in it is taken for a command.
  const words = [name, ...all.slice(0, 40)].map((word) => word.length > 300 || /\s/.test(word) ? "_" : word)
    .join(" ").replace(SELECTION, "$1$2").split(" ");
  let script = /[\\/]/.test(program) ? program : undefined;
  for (let at = 0; at < (LAUNCHER.test(name) ? Math.min(words.length, MOST_WORDS) : 1); at++) {
    const word = at
      ? programName(words[at]!.replace(/^@(playwright)\/test/, "$1")).replace(/(?<=.)@.*/, "")
      : name;
    const isOption = word === "-e" && name !== "bun" ||
      word === "-c" && (name === "nix" || words[at] === "-C");
    if (at && NOT_A_RUN.test(word) && !isOption) return undefined;
    const before = words[at - 1] ?? "";
    if (/^--(?:with|from|package|extra|group|name)$/.test(before)) continue;
    const found = ofWords([word, ...words.slice(at + 1)]);
    if (found) return found;
    if (INTERPRETER.test(word)) {
      script = words.slice(at + 1).find((next) => !/^(?:-u|-x|-file|run)$/i.test(next));
    }
    const passing = /^(?:-|run$|exec$|x$|dlx$)|=/.test(words[at]!) || /^-(?!-$|m$|y$|-yes$)/.test(before);
    if (!passing && !LAUNCHER.test(word) && !HOSTING.test(name)) break;
  }
  return script && SCRIPT.test(script) && !script.startsWith("-") ? { kind: "any", script } : undefined;
}
