import type { Check } from "../model/handoff.ts";
import { clipEnd, tail } from "../text/clip.ts";
import { oneLine, plain } from "../text/plain.ts";
import { scrub } from "../text/redact.ts";
import { changesFiles, CHECK_HINT, checkerOf } from "./checkers.ts";
import { shellSteps } from "./shell.ts";

const MOST_CHECKS = 10;
const LONGEST_COMMAND = 500;
const LONGEST_SCRIPT = 20_000;

const VERDICT_WINDOW = 3000;

const WHOLE_SUITE = /^(?:mise run|make|just|task) (?:test|test:ci|test:all|ci)$/;
const TEST_RUNNER = /^(?:(?:go|cargo) test|pytest|jest|vitest|rspec)$/;
const REDIRECTION = /\s+(?:\d?>>?|&>)\s*(?:&\d|\S+)/g;
const FAILURE =
  /(?:\b[1-9]\d{0,6} (?:tests? |specs? |examples? )?(?:failed|failing|failures?|errors?)\b|\bFAIL(?:ED|URE)?\b|(?<![.\w])error(?: TS\d+|\[\w+\])?:|\bERROR task failed|npm (?:ERR!|error)|\*\*\* .{0,80}Error \d|# fail [1-9]|^not ok\b|^panic:|^[1-9]\d* issues:)/m;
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
  if (command.length > LONGEST_SCRIPT || !CHECK_HINT.test(command)) return undefined;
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
  // In `npm test && git push`, the exit code of a failure may be the push's.
  const blamed = settled &&
    (exitCode === 0 || checking.at(-1) === steps.at(-1) || !steps.at(-1)?.text.startsWith("git "));
  const shown = failure && !/^error: failed to push/.test(failure)
    ? "failed"
    : !partial && SUCCESS.test(window)
    ? "passed"
    : "unknown";
  const status = blamed ? exitCode === 0 ? "passed" : "failed" : shown;

  const folder = steps.slice(0, first).findLast(({ text }) => text.startsWith("cd "));
  const parts = [...folder ? [folder] : [], ...checking].map(({ text }) => text.replace(REDIRECTION, ""));
  const core = clipEnd(scrub(parts.join(" && ")), LONGEST_COMMAND);
  const check: Check = {
    command: command.length <= LONGEST_COMMAND ? scrub(command.trim()) : core,
    status,
    core,
    step,
  };
  const evidence = status === "failed" ? failure ?? window.trimEnd().split("\n").at(-1) : undefined;
  if (evidence) check.evidence = clipEnd(oneLine(scrub(evidence)), 160);
  return check;
}

/** Whether a pass makes an earlier result moot: each of its tools ran again, on as much or more. */
function covers(pass: Check, earlier: Check): boolean {
  const passed = pass.core.split(" && ");
  // The project's whole suite takes in a run of one tool on a part of it, and a test that is named has run.
  const whole = passed.some((part) => WHOLE_SUITE.test(part)) && !earlier.core.startsWith("cd ") &&
    TEST_RUNNER.test(checkerOf(earlier.core) ?? "");
  const failedTest = /\b[Tt]est_?\w{6,}/.exec(earlier.evidence ?? "")?.[0];
  if (
    whole || failedTest && new RegExp(`(?:-run|-k|-t|::) ?["']?(?:\\S*\\|)?${failedTest}\\b`).test(pass.core)
  ) return true;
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

/** Whether a command rewrote files behind the editing tools' back, as `sed -i` or `git rebase` does. */
export function rewroteFiles({ command, exitCode }: Run): boolean {
  if (exitCode || command.length > LONGEST_SCRIPT || !/sed |perl |patch |git /.test(command)) return false;
  return shellSteps(command).some(({ text }) => changesFiles(text));
}

/** Marks as stale each pass from before a change. */
export function outdatePasses(checks: Check[], step: number): void {
  for (const check of checks) if (check.status === "passed" && check.step < step) check.status = "stale";
}
