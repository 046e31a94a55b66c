import { posixName } from "./powershell.ts";
import { HOLE, pathOf, type Step } from "./step.ts";
import type { Expanded } from "./words.ts";

/** These change nothing of what a command does, so they are no part of its text. */
const IDLE_WRAPPERS = new Set([
  "time",
  "timeout",
  "gtimeout",
  "nice",
  "nohup",
  "stdbuf",
  "command",
  "builtin",
]);
const WRAPPERS = new Set([...IDLE_WRAPPERS, "env", "sudo", "exec"]);
/** `-k`, `60s`, `KILL`, `CI=1` */
const WRAPPER_ARGUMENT = /^(?:-|[\d.]+[smh]?$|(?:SIG)?(?:KILL|TERM|INT)$|\w+=)/;

/** A program's name without its folder and its Windows ending, in lower case. */
export function programName(program: string): string {
  const name = program.slice(Math.max(program.lastIndexOf("/"), program.lastIndexOf("\\")) + 1);
  return name.toLowerCase().replace(/\.(?:exe|cmd|bat)$/, "");
}

/** Which program some words run, on what and where. */
export function invocationOf(
  words: readonly Expanded[],
  directory: string,
): Pick<Step, "program" | "name" | "args" | "text" | "directory" | "timed"> {
  const values = words.map(({ value }) => value);
  const shown: Expanded[] = [];
  let at = 0;
  let timed = false;
  for (let wrapper; WRAPPERS.has(wrapper = programName(values[at] ?? ""));) {
    if (wrapper === "command" && /^-[vV]$/.test(values[at + 1] ?? "")) break;
    const start = at++;
    while (WRAPPER_ARGUMENT.test(values[at] ?? "")) at += /^-[ugC]$/.test(values[at]!) ? 2 : 1;
    if (!IDLE_WRAPPERS.has(wrapper)) shown.push(...words.slice(start, at));
    timed ||= wrapper.endsWith("timeout");
  }
  const text = [...shown, ...words.slice(at)].map(({ text }) => text).join(" ");
  const program = values[at++] ?? "";
  const name = posixName(programName(program));
  while (name === "git" && /^-(?!-version|-help)/.test(values[at] ?? "")) {
    const option = values[at++]!;
    if (option === "-C") directory = pathOf(values[at] ?? HOLE, directory);
    if (/^--(?:git-dir|work-tree)/.test(option)) directory = HOLE;
    if (/^(?:-[Cc]|--git-dir|--work-tree)$/.test(option)) at++;
  }
  return { program, name, args: values.slice(at), text, directory, timed };
}
