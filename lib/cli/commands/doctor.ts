import { Failure } from "../../model/failure.ts";
import { diagnose } from "../../setup/doctor.ts";
import type { Finding } from "../../setup/finding.ts";
import { counted } from "../../text/measure.ts";
import { oneLine } from "../../text/plain.ts";
import { report } from "../report.ts";
import { isTerminal, paint } from "../render/paint.ts";
import { columns, wrap } from "../render/terminal.ts";

const INDENT = " ".repeat(8);
const COLOURS = { ok: paint.green, warning: paint.yellow, error: paint.red };

/** Checks the set-up, and fails if something keeps it from working. */
export async function doctor(options: { json?: boolean }): Promise<void> {
  const findings = await diagnose();
  report(options, { findings }, () => findings.map(render).join("\n"));
  const errors = findings.filter(({ level }) => level === "error").length;
  if (errors > 0) throw new Failure(`found ${counted(errors, "error")}`);
}

function render({ level, subject, message, fix }: Finding): string {
  // In a pipe each finding stays on its line, for grep.
  const fold = (text: string): string =>
    isTerminal(1) ? wrap(oneLine(text), columns() - INDENT.length).join(`\n${INDENT}`) : oneLine(text);
  return COLOURS[level](level.padEnd(INDENT.length)) + fold(`${subject}: ${message}`) +
    (fix ? `\n${INDENT}${fold(`fix: ${fix}`)}` : "");
}
