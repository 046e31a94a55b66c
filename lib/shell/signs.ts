import type { Sign } from "./settle.ts";
import { HOLE, isGit, isKnown, type Step } from "./step.ts";

/** Programs that never fail without saying so under their own name. */
const OUTSPOKEN = new Set(
  `cd pushd popd source . export unset set true : echo printf sleep pwd cat nl head tail sed tee sort wc ls mkdir rm cp
  mv touch chmod ln set-content add-content out-file new-item select-object out-string out-null`.split(/\s+/),
);
/** `rm: x: No such file`, `bash: line 1: cd: x: …`, `(eval):cd:1: …`, `Set-Location : Cannot find path` */
const COMPLAINT = /^(?:\S{0,40}sh|\(eval\)|[\w./-]{1,40}) ?:.+$/gm;
const SHELL_COMPLAINT =
  /^(?:\S*sh|\(eval\)|[A-Z]\w+-[A-Z]\w+) ?:.*(?:no such|not (?:a dir|found|perm|exist|set)|denied|read-only|is a dir|cannot|can't|could not)/i;
/** Words that a test runner prints for a part of its run. */
const COMMON_LINE = /^(?:ok|pass(?:ed)?|done|success)$/i;

function complains(step: Step, complaints: string[]): boolean {
  const own = step.name === "git" ? ["fatal", "error"] : [step.name, step.program];
  const subjects = [...step.args, ...step.writes].map((word) => word.split(/[\\/]/).at(-1)!)
    .filter((word) => word && !word.startsWith("-"));
  return complaints.some((line) =>
    line.split(/ ?: ?/, 4).some((field) => own.includes(field.replace(/^\/.*\//, ""))) ||
    SHELL_COMPLAINT.test(line) && subjects.some((word) => !isKnown(word) || line.includes(word))
  );
}

/** What the line that an `echo` printed shows: that it ran, and with `$?` in it, how the step before it ended. */
function echoed({ args, text }: Step, lines: string[]): Sign {
  const [before = "", after, ...rest] = args.join(" ").trim().split(HOLE);
  if (before.length < 2 || rest.length) return {};
  if (after === undefined) {
    return (COMMON_LINE.test(before) ? lines.at(-1) === before : lines.includes(before)) ? { ran: true } : {};
  }
  if (!text.includes("$?")) return {};
  const statuses = lines.filter((line) => line.startsWith(before) && line.endsWith(after))
    .map((line) => line.slice(before.length, line.length - after.length)).filter((status) =>
      /^\d+$/.test(status)
    );
  return statuses.length === 1 ? { ran: true, afterZero: statuses[0] === "0" } : {};
}

/** What the output shows of everyday steps: those that did not complain succeeded, and a line that was echoed ran. */
export function signsOf(steps: readonly Step[], output: string): Map<Step, Sign> {
  const signs = new Map<Step, Sign>();
  // The exit code says all of a lone step.
  if (steps.length === 1) return signs;
  const complaints = output.match(COMPLAINT)?.slice(0, 200) ?? [];
  for (const step of steps) {
    const outspoken = OUTSPOKEN.has(step.name) || isGit(step, "add", "status", "log", "mv", "rm");
    if (outspoken && !step.muted && !complains(step, complaints)) signs.set(step, { ok: true });
  }
  const echoes = steps.filter(({ name }) => name === "echo");
  const lines = echoes.length ? output.trimEnd().split("\n").map((line) => line.trim()) : [];
  for (const same of Map.groupBy(echoes, ({ args }) => args.join(" ")).values()) {
    const step = same[0]!;
    if (same.length === 1 && !step.repeated && !step.writes.length) {
      signs.set(step, { ok: true, ...echoed(step, lines) });
    }
  }
  return signs;
}
