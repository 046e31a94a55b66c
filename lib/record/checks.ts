import type { Check, Handoff } from "../model/handoff.ts";
import type { Deeds } from "../shell/deeds.ts";
import { clipEnd } from "../text/clip.ts";
import { isSamePath } from "../text/paths.ts";
import { oneLine } from "../text/plain.ts";
import { scrub, scrubWithin } from "../text/redact.ts";

const MOST_CHECKS = 20;
/** The newest stay whatever they say, so that old failures cannot hide which command works now. */
const NEWEST = 8;
const LONGEST_COMMAND = 500;
/** The command was wrong, and nothing was checked. */
const MISCALLED =
  /command not found|: not found$|is not recognized|No module named '?(?:pytest|mypy|ruff)\b|Missing script|unrecognized (?:argument|option)|unknown (?:option|flag)|or directory not found|No rule to make target|(?:read|open|find) .{0,200}(?:package\.json|Cargo\.toml)/i;

/** A wrong command is worth its error until the agent goes on. After that, it only means that the check did not run. */
function forgiveMiscall(check: Check): void {
  if (!check.evidence || !MISCALLED.test(check.evidence)) return;
  check.status = "unknown";
  delete check.evidence;
}

/** Notes that files may have changed at some step: passes from before it are stale, and old output says nothing. */
export function noteChange(handoff: Handoff, step: number): void {
  handoff.changed_step = Math.max(handoff.changed_step, step);
  for (const check of handoff.checks) {
    if (check.step >= step) continue;
    if (check.status === "passed") check.status = "stale";
    forgiveMiscall(check);
    delete check.evidence;
  }
}

/**
 * Records checks. `line` is the whole command line, where it ran no other check. Only a later run of the same
 * command in the same directory replaces one.
 */
export function noteChecks(handoff: Handoff, line: string | undefined, ran: Deeds["checks"]): void {
  if (ran.length > 0) handoff.checks.forEach(forgiveMiscall);
  for (const { status, evidence, outdated, ...raw } of ran) {
    const core = clipEnd(scrubWithin(raw.core, 4 * LONGEST_COMMAND), LONGEST_COMMAND);
    const directory = raw.directory && scrubWithin(raw.directory, 4096);
    const command = line && line.length <= LONGEST_COMMAND ? scrub(line.trim()) : core;
    const check: Check = {
      command,
      status,
      core,
      directory,
      step: ++handoff.steps,
    };
    if (evidence && status === "failed") check.evidence = clipEnd(oneLine(scrub(evidence)), 160);

    const here = [...handoff.checks, check].filter((other) =>
      isSamePath(other.directory, directory) && directory !== null
    );
    // A chain that failed at an unknown link has run again once each of its links has.
    const ranAgain = (old: Check): boolean =>
      [[old.core], old.core.split(" && ")].some((parts) =>
        parts.every((part) => here.some((other) => other.step > old.step && other.core === part))
      );
    const isSame = (old: Check): boolean =>
      directory === null && old.directory === null && old.command === command && old.core === core;
    const kept = handoff.checks.filter((old) => !isSame(old) && !(here.includes(old) && ranAgain(old)));
    if (kept.length >= MOST_CHECKS) {
      kept.splice(Math.max(0, kept.slice(0, -NEWEST).findIndex(({ status }) => status !== "failed")), 1);
    }
    handoff.checks = [...kept, check];
    if (outdated) noteChange(handoff, ++handoff.steps);
  }
}
