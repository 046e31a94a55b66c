import { hasOption } from "./options.ts";
import type { Step } from "./step.ts";

const LAST_LINES = 12;

/** A test runner's count or list of failures: `2 failed, 5 passed`, `--- FAIL: TestTax`, `not ok 3` */
export const TESTS_FAILED =
  / fail(?<=(?<![\w.])[1-9]\d{0,6} (?:tests? |specs? )?fail)(?:ed|ing|ures?)(?=$|[,;.]| [|(]| in )|^\s{0,8}(?:--- )?FAIL(?:ED)?\b|^(?:#|ℹ) (?:fail|cancelled) [1-9]|^ [1-9]\d* fail$|^not ok\b|^Failed! /m;
/** Any tool's report of a failure: `error TS2304:`, `Found 3 errors`, `make: *** [all] Error 2`, `a.go:3:1: …` */
export const FAILED =
  / error(?<=(?<![\w.])[1-9]\d{0,6} error)s?(?=$|[,;.)]| in | generated)|(?<![.\w])error(?: [A-Z]+\d+|\[\w+\])?:|\bERROR task failed|BUILD FAIL|npm (?:ERR!|error)|ELIFECYCLE|\*\*\* .{0,80}Error \d|^panic:|^[1-9]\d* issues:|^\S+\.go:\d+:\d+: |command not found/m;
/** The closing count of a run of tests: `12 passed`, `OK (skipped=1)`, `8 examples, 0 failures` */
const TESTS_PASSED =
  /(?<![\w.])[1-9]\d{0,6} (?:tests? )?(?:passed|passing)\b|^OK(?:$| \()|[1-9]\d* \w+, 0 failures|^(?:#|ℹ) fail 0|^ 0 fail$|All tests passed|^Passed! /;
/** The pass of one package among several. Their runners end in a line of their own if any failed. */
const PART_PASSED = /^ok\s+\S+\s+(?:[\d.]+s|\(cached\))|^PASS$|^test result: ok/;
const OTHER_PASSED =
  /^0 issues\.|[Ff]ound 0 errors\b|^All checks passed|BUILD SUCCESS|^Build succeeded|^Success: no issues|^✓ built in |^\s*Finished .{0,80}target\(s\)/;
/** What may follow a verdict: times, counts and tables. Anything else may be the next tool's. */
const TRAILER =
  /^\W*(?:Snapshots:|Time|Total time|Ran |Start at|Duration|Done in|Finished|Randomized|real\s|(?:user|sys)\s|cancelled|skipped|todo|duration_ms|\d+ (?:skipped|pending|expect|actionable|files? changed|Warning|Error))|^\[\S+\] Finished|\||^\W*$|^[ MAD?][ MD?] \S+$/;
/** From a line of success on, any of these words takes it back. */
const DOUBT =
  /(?<!\b0 |\bno |\w)(?:fail|error|err!|exception|traceback|panic|fatal|killed|abort|interrupt|terminated|timed out|not met)(?!\w*:? +0\b)/i;
/** With one of these above it, a run fails although every test that it counts has passed. */
const VOIDED = /threshold .{0,80}not met|does not meet .{0,40}threshold|^!+ KeyboardInterrupt/m;
const NO_TESTS =
  /^Ran 0 tests|\[no tests to run\]|^No tests? (?:files )?found|^test result: ok\. 0 passed; .* [1-9]\d* filtered out/m;
/** A count of tests whose first line, the count of files that did not even load, was cut off. */
const HALF_SUMMARY = /^\s*Tests:? .*\n\s*(?:Snapshots:|Start at)/;
/** Playwright lists its failures right above `20 passed (9s)`, so only a blank line shows that none was cut off. */
const HEADLESS_COUNT = /^(?:.*\n(?: {2}.*\n)*)? *\d+ passed \([\d.]+(?:ms|[smh])\)/;

/** The first line that a pattern matches. */
export function lineWith(output: string, pattern: RegExp): string | undefined {
  const at = output.search(pattern);
  return at === -1 ? undefined : output.slice(output.lastIndexOf("\n", at) + 1).split("\n", 1)[0];
}

/** The last lines of an output, where a verdict stands. */
export function lastLines(output: string): string[] {
  return output.split("\n").filter((line) => line.trim() && !line.endsWith("[no test files]")).slice(
    -LAST_LINES,
  );
}

/** Whether a filter may have shown only the passing part of a failed run, whose failures hold `word`. */
function mayHide({ name, args }: Step, { output, word }: { output: string; word: string }): boolean {
  const text = args.join(" ");
  if (name === "grep" || name === "rg" || name === "egrep") {
    const named =
      (hasOption(args, /^-[a-zA-Z]*i/) ? text.toLowerCase().includes("fail") : text.includes(word)) &&
      !hasOption(args, /^-[a-zA-Z]*[mocq]/);
    return hasOption(args, /^-[a-zA-Z]*v/) ? /fail|error/i.test(text) : !named;
  }
  if (name === "head" || name === "select-object" && !/-last/i.test(text)) {
    return text.includes("-c") || output.trimEnd().split("\n").length >= Number(/\d+/.exec(text) ?? 10) - 1;
  }
  return !["tail", "tee", "cat", "select-object", "out-string"].includes(name);
}

/** Whether an output says that no test was run, and shows none that was. */
export function ranNoTests(output: string): boolean {
  return NO_TESTS.test(output) && !/(?<![\w.])[1-9]\d{0,6} pass|^Ran [1-9]|^ok\s+\S+\s+\S+$/m.test(output);
}

/** What a pass is judged by. */
export interface View {
  filters: readonly Step[];
  /** Whether the check is known to have ended. */
  ended: boolean;
  /** Whether only a count of tests can be its own. */
  testsOnly: boolean;
}

/** Whether an output that reports no failure ends in a verdict of success that can be trusted. */
export function showsPass(output: string, { filters, ended, testsOnly }: View): boolean {
  const isEnd = filters.some(({ name }) => name === "tail" || name === "select-object");
  if (
    HALF_SUMMARY.test(output) || VOIDED.test(output) || ranNoTests(output) ||
    isEnd && HEADLESS_COUNT.test(output)
  ) return false;
  const lines = lastLines(output);
  const at = lines.findLastIndex((line) =>
    TESTS_PASSED.test(line) || PART_PASSED.test(line) || !testsOnly && OTHER_PASSED.test(line)
  );
  if (at === -1 || DOUBT.test(lines.slice(at).join("\n"))) return false;
  if (!lines.slice(at + 1).every((line) => TRAILER.test(line))) return false;
  const partial = PART_PASSED.test(lines[at]!);
  return (ended || !partial) &&
    !filters.some((filter) => mayHide(filter, { output, word: partial ? "FAIL" : "fail" }));
}
