import type { Check } from "../model/handoff.ts";
import { clipEnd, tail } from "../text/clip.ts";
import { oneLine, plain } from "../text/plain.ts";
import { scrub } from "../text/redact.ts";
import { shellSteps } from "./shell.ts";

const MOST_CHECKS = 10;
const LONGEST_COMMAND = 500;
const LONGEST_SCRIPT = 20_000;

const VERDICT_WINDOW = 3000;

const HINT =
  /test|lint|check|build|spec|vet|tsc|make|clippy|compile|verify|jest|mocha|mypy|pyright|ruff|\bci\b|tox|nox|rubocop|mvn|gradle|phpunit|ninja/;
const LAUNCHER =
  /^(?:\(\s*|\w+=(?:"[^"]*"|'[^']*'|\S*)\s+|(?:time|env|sudo|nice|command|g?timeout \S+|(?:npx|bunx|uvx)(?: -y| --yes)?|(?:uv|poetry|pipenv|pdm|hatch) run(?: --?[\w-]+)*|(?:pnpm|npm|yarn|bundle|mise) (?:exec|dlx)(?: --)?|python[\d.]* -m)\s+){0,8}(?:[\w.~/-]{0,200}\/)?/;
const CHECKER =
  /^(?:pytest|unittest|jest|vitest|mocha|rspec|phpunit|phpstan|ctest|tox|nox|bats|tsc|vue-tsc|eslint|oxlint|mypy|pyright|flake8|pylint|rubocop|shellcheck|staticcheck|ninja|golangci-lint run|(?:ruff|ty|biome|svelte) check|prettier (?:--check|-c)|playwright test|node --test|cmake --build|(?:next|vite) (?:build|lint)|manage\.py test|(?:go|cargo|deno(?:@\S+)?|bun|dotnet|swift|zig|mix|flutter|dart|bazel|stack|cabal|rails|sbt) (?:test|nextest|build|vet|check|clippy|lint|compile|analyze)|(?:npm|pnpm|yarn|bun|deno(?:@\S+)?|mise|make|just|task|rake|turbo|nx|composer|mvnw?|gradlew?)(?: (?!(?:install|add|i|remove|view|info|ls|why)\b)\S+){0,4}? [\w:.-]{0,30}(?:test|lint|check|build|spec|verify|compile)[\w:.-]{0,30}|(?:mise run|make|just|npm run) ci|make(?=$| -j)|(?:(?:ba)?sh \S{0,100}?)?[\w-]{0,30}(?:test|check|lint)s?\.sh)(?=\s|\)|$)/;
const REDIRECTION = /\s+(?:\d?>>?|&>)\s*(?:&\d|\S+)/g;
const FAILURE =
  /(?:\b[1-9]\d{0,6} (?:tests? |specs? |examples? )?(?:failed|failing|failures?|errors?)\b|\bFAIL(?:ED|URE)?\b|\berror(?: TS\d+|\[\w+\])?:|\bERROR task failed|npm (?:ERR!|error)|\*\*\* .{0,80}Error \d|# fail [1-9]|^not ok\b|^panic:|^[1-9]\d* issues:)/m;
const SUCCESS =
  /\b[1-9]\d{0,6} (?:tests? )?(?:passed|passing)\b|^ok\s+\S|^PASS\b|^OK\b|test result: ok|\b0 (?:issues|errors|failures)\b|# fail 0|All (?:checks|tests) passed|BUILD SUCCESS|Success: no issues|[Cc]ompiled successfully/m;

/** A command that has ended, with its exit code if the host gave one. */
export interface Run {
  command: string;
  exitCode: number | null;
  output: string;
}

/** The whole lines at the end of an output, where a verdict stands. Half a line may be half a secret. */
export function verdictWindow(output: string): string {
  if (output.length <= VERDICT_WINDOW) return plain(output);
  return plain(tail(output, VERDICT_WINDOW).replace(/^.*/, ""));
}

function checkerOf(step: string): string | undefined {
  const bare = step.replace(LAUNCHER, "");
  return / --(?:help|version)\b/.test(bare) ? undefined : CHECKER.exec(bare)?.[0];
}

function failingLine(output: string): string | undefined {
  const at = output.search(FAILURE);
  return at === -1 ? undefined : output.slice(output.lastIndexOf("\n", at) + 1).split("\n", 1)[0];
}

/** Whether a filter may have shown only the passing part of a failed run. */
function mayHideFailure(filter: string, output: string): boolean {
  if (/^(?:grep|rg) /.test(filter)) return !/ -\w*v|fail/i.test(filter);
  const limit = /^head(?: -n)?(?: -?(\d+))?(?: |$)/.exec(filter);
  return limit !== null &&
    (filter.includes(" -c") || output.trimEnd().split("\n").length >= Number(limit[1] ?? 10) - 1);
}

/** The check that a command ran, or undefined if it tests, lints or builds nothing. */
export function checkOf({ command, exitCode, output }: Run, step: number): Check | undefined {
  if (command.length > LONGEST_SCRIPT || !HINT.test(command)) return undefined;
  const steps = shellSteps(command);
  const checking = steps.filter(({ text }) => checkerOf(text));
  if (!checking[0]) return undefined;
  const first = steps.indexOf(checking[0]);
  const pipefail = command.includes("pipefail");
  const masked = steps.slice(first).some(({ then }) => then && then !== "&&" && !(then === "|" && pipefail));

  const settled = !masked && exitCode !== null;
  const window = settled && exitCode === 0 ? "" : verdictWindow(output);
  const failure = failingLine(window);
  const partial = steps.slice(first).some(({ text }) => mayHideFailure(text, output));
  const status = settled
    ? exitCode === 0 ? "passed" : "failed"
    : failure
    ? "failed"
    : !partial && SUCCESS.test(window)
    ? "passed"
    : "unknown";

  const folder = steps.slice(0, first).findLast(({ text }) => text.startsWith("cd "));
  const parts = [...folder ? [folder] : [], ...checking].map(({ text }) => text.replace(REDIRECTION, ""));
  const core = clipEnd(scrub(parts.join(" && ")), LONGEST_COMMAND);
  const check: Check = {
    command: command.length <= LONGEST_COMMAND ? scrub(command.trim()) : core,
    status,
    core,
    step,
  };
  const evidence = failure ?? (status === "failed" ? window.trimEnd().split("\n").at(-1) : undefined);
  if (evidence) check.evidence = clipEnd(oneLine(scrub(evidence)), 160);
  return check;
}

/** Whether a pass makes an earlier result moot: each of its tools ran again, on as much or more. */
function covers(pass: Check, earlier: Check): boolean {
  const passed = pass.core.split(" && ");
  return earlier.core.split(" && ").every((part) => {
    const checker = checkerOf(part);
    if (!checker) return passed.includes(part);
    const words = part.split(/\s+/);
    return passed.some((other) =>
      checkerOf(other) === checker &&
      other.slice(other.indexOf(checker) + checker.length).split(/\s+/)
        .every((word) =>
          words.includes(word) || /^(?:|\.|\.\/\.\.\.|-[vqx]|-count=1|--all|--workspace)$/.test(word)
        )
    );
  });
}

/** The list with a new result in place of those that it outdates. Failures are the last to be dropped. */
export function withCheck(checks: readonly Check[], check: Check): Check[] {
  const kept = checks.filter((earlier) =>
    earlier.core !== check.core && !(check.status === "passed" && covers(check, earlier))
  );
  if (kept.length >= MOST_CHECKS) {
    kept.splice(Math.max(0, kept.findIndex(({ status }) => status !== "failed")), 1);
  }
  return [...kept, check];
}

/** Marks as stale each pass from before a change. */
export function outdatePasses(checks: Check[], step: number): void {
  for (const check of checks) if (check.status === "passed" && check.step < step) check.status = "stale";
}
