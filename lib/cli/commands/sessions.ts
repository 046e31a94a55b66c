import { basename } from "node:path";
import { ALL_HOSTS, anyHost } from "../../hosts/hosts.ts";
import { allTranscripts, type Glance, glanceAt } from "../../session/listing.ts";
import { ageOf, roughly } from "../../text/measure.ts";
import { oneLine } from "../../text/plain.ts";
import { noteTrouble } from "../open_session.ts";
import { report } from "../report.ts";
import { paint } from "../render/paint.ts";
import { cell, columns, cut } from "../render/terminal.ts";

/** Lists the most recent sessions of all hosts. */
export async function sessions(options: { limit: number; json?: boolean }): Promise<void> {
  const glances: Glance[] = [];
  for (const found of allTranscripts(ALL_HOSTS, noteTrouble)) {
    if (glances.length === options.limit) break;
    // One unreadable file must not hide the others.
    const glance = await glanceAt(found).catch((error) => noteTrouble(error, found.path));
    if (glance) glances.push(glance);
  }
  report(
    options,
    { sessions: glances },
    () => glances.flatMap(render).join("\n") || `No sessions of ${anyHost()} were found.`,
  );
}

function render({ id, host, project, first_request, tokens, modified }: Glance): string[] {
  const figures = `${(tokens ? roughly(tokens) : "?").padStart(5)} ${
    `${ageOf(Date.parse(modified))} ago`.padStart(8)
  }`;
  return [
    `${paint.bold(oneLine(id).padEnd(36))}  ${host.padEnd(8)}  ${
      paint.cyan(cell(basename(project?.replace(/\/\.(?:\w+\/)?worktrees\/.*/, "") ?? ""), 17))
    } ${figures}`,
    `  ${paint.dim(cut(first_request ?? "(no request of its own)", columns() - 2))}`,
  ];
}
