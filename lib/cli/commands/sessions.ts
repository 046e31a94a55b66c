import { anyHost } from "../../hosts/hosts.ts";
import { beganIn, type Glance, glanceAt, startOf } from "../../session/glance.ts";
import { projectOf } from "../../sys/project.ts";
import { type Choice, chosenTranscripts } from "../chosen_transcripts.ts";
import { noteTrouble } from "../open_session.ts";
import { report } from "../report.ts";
import { renderSessions } from "../render/sessions.ts";

/** Lists the most recent sessions of all hosts. */
export async function sessions(
  options: Choice & { limit: number; project?: boolean; json?: boolean },
): Promise<void> {
  const project = options.project ? projectOf(process.cwd()) : undefined;
  const glances: Glance[] = [];
  for (const found of chosenTranscripts(options)) {
    if (glances.length === options.limit) break;
    // One unreadable file must not hide the others.
    const skip = (error: unknown): undefined => void noteTrouble(error, found.path);
    const start = await startOf(found).catch(skip);
    if (!start || !beganIn(start, project)) continue;
    await glanceAt(found, start).then((glance) => glances.push(glance), skip);
  }
  const narrowed = options.project || options.host || options.since !== undefined;
  const none = narrowed
    ? "No sessions match (try: prep-compact sessions)."
    : `No sessions of ${anyHost()} were found.`;
  report(options, { sessions: glances }, () => renderSessions(glances) || none);
}
