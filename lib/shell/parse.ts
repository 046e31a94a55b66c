import { parse as parseBash, type ParsedScript } from "unbash";

import { fromPowerShell } from "./powershell.ts";

const LONGEST_SOURCE = 32_000;
const LONGEST_POWERSHELL = 200_000;
const DOCUMENT_START = /<<-? ?['"\\]?(\w{1,40})['"]?[^\n]{0,500}\n/g;

/** A command line's syntax, with the text that its positions refer to. */
export interface Parsed {
  script: ParsedScript;
  source: string;
}

/** A command line in which each here-document keeps only a short first line, which may be a commit's subject. */
function withoutDocuments(command: string): string {
  let kept = "";
  let from = 0;
  while (kept.length <= LONGEST_SOURCE) {
    const start = command.slice(from, from + LONGEST_SOURCE).matchAll(DOCUMENT_START).next().value;
    if (!start) break;
    const body = from + start.index + start[0].length;
    let end = command.indexOf(`\n${start[1]}\n`, body - 1);
    if (end === -1) end = command.length - start[1]!.length - 1;
    if (end < body - 1 || !command.startsWith(`\n${start[1]}`, end)) break;
    kept += command.slice(from, body) +
      (/^.*(?=\n)/.exec(command.slice(body, Math.min(end + 1, body + 300))) ?? "");
    from = end;
  }
  return kept + command.slice(from);
}

/** Parses a command line. Undefined if it is too long or its syntax is wrong. */
export function parse(command: string, dialect?: "powershell"): Parsed | undefined {
  if (dialect && command.length > LONGEST_POWERSHELL) return undefined;
  const unix = command.includes("\r") ? command.replaceAll("\r\n", "\n") : command;
  const source = dialect
    ? fromPowerShell(unix)
    : unix.length > LONGEST_SOURCE
    ? withoutDocuments(unix)
    : unix;
  if (source.length > LONGEST_SOURCE) return undefined;
  const script = parseBash(source);
  return script.errors?.length ? undefined : { script, source };
}
