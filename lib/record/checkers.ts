/** Every command that checks something holds one of these, and they are cheap to look for. */
export const CHECK_HINT =
  /test|lint|check|build|spec|vet|tsc|make|clippy|compile|verify|jest|mocha|mypy|pyright|flake8|\bci\b|e2e|tox|nox|bats|rubocop|php|ninja|analyze|npm t\b/;

/** Programs that run another, which may stand several words on. */
const LAUNCHER =
  /^(?:time|env|sudo|nice|command|g?timeout|xvfb-run|npx|bunx|uvx?|poetry|pipenv|pdm|hatch|conda|micromamba|pixi|pnpm|npm|yarn|bun|bundle|mise|docker|docker-compose|nix|python[\d.]*|php|coverage)$/;
const NOT_A_RUN = /^(?:install|add|i|remove|uninstall|view|info|ls|why|pip|pull|logs|-c|--help|--version)$/;
const MOST_WORDS = 9;

const TOOLS =
  /^(?:pytest|unittest|jest|vitest|mocha|rspec|phpunit|phpstan|ctest|tox|nox|bats|tsc|vue-tsc|eslint|oxlint|mypy|pyright|flake8|pylint|rubocop|shellcheck|staticcheck|ninja|golangci-lint run|(?:ruff|ty|biome|svelte) check|(?:playwright|manage\.py|artisan) test|cmake --build|(?:next|vite) (?:build|lint))(?= |$)/;
const COMPILERS =
  /^(?:go|cargo(?: \+\S+)?|deno(?:@\S+)?|bun|dotnet|swift|zig|mix|flutter|dart|bazel|stack|cabal|rails|sbt) (?:test|nextest|build|vet|check|clippy|lint|compile|analyze)(?= |$)/;
const BY_OPTION =
  /^(?:(?:prettier|black|isort|(?:cargo|deno) fmt|ruff format)\b.{0,100} --check|node\b.{0,100} --test|xcodebuild\b.{0,300} (?:test|build))(?= |$)/;
const TASKS =
  /^(?:(?:npm|pnpm|yarn|bun|deno(?:@\S+)?|mise|make|just|task|rake|turbo|nx|composer|mvnw?|gradlew?)(?: \S+){0,4}? [\w:.-]{0,30}(?:test|lint|check|build|spec|verify|compile|e2e)[\w:.-]{0,30}|(?:mise run|make|just|npm run) ci|npm t|make(?= -[jC]|$))(?= |$)/;
const SCRIPT =
  /^(?:(?:(?:ba)?sh|node|tsx|ruby|python[\d.]*) (?!-)|(?=\S*\/))\S{0,100}?(?<![a-z])(?:tests?|checks?|lint|spec)(?![a-z])\S{0,100}/;

/** The tool and subcommand with which a simple command tests, lints or builds; undefined if it does none of that. */
export function checkerOf(step: string): string | undefined {
  const command = step.slice(0, 2000).replace(/^(?:\(\s*|\w+=(?:"[^"]*"|'[^']*'|\S*)\s+){0,12}/, "").replace(
    /\)$/,
    "",
  );
  const words = command.split(/\s+/);
  const nameAt = (at: number): string => words[at]?.slice(words[at].lastIndexOf("/") + 1) ?? "";
  if (words.slice(0, 3).some((word) => NOT_A_RUN.test(word) && (word !== "-c" || LAUNCHER.test(nameAt(0))))) {
    return undefined;
  }
  const starts = LAUNCHER.test(nameAt(0)) ? Math.min(words.length, MOST_WORDS) : 1;
  // From the right: in `mise exec -- go test`, the checker is `go test`.
  for (let at = starts - 1; at >= 0; at--) {
    const rest = [nameAt(at), ...words.slice(at + 1)].join(" ");
    const found = TOOLS.exec(rest) ?? COMPILERS.exec(rest) ?? BY_OPTION.exec(rest) ?? TASKS.exec(rest);
    if (found) return found[0];
  }
  return SCRIPT.exec(LAUNCHER.test(nameAt(0)) ? [nameAt(0), ...words.slice(1)].join(" ") : command)?.[0];
}

const EDITS_IN_PLACE =
  /^(?:(?:g?sed|perl)(?: -\w+){0,4} -\w*i|patch |git (?:apply|checkout (?!-[bB] )|switch (?!-[cC] )|restore (?!--staged)|stash|merge|rebase|pull|cherry-pick|revert|reset --hard))/;

/** Whether a simple command is one that changes the working tree, whatever its arguments. */
export function changesFiles(step: string): boolean {
  return EDITS_IN_PLACE.test(step) && !/^git (?:stash (?:list|show)|merge-base)/.test(step);
}
