import { Failure } from "../model/failure.ts";
import type { Settings } from "../model/settings.ts";
import { missingAncestors } from "../session/ancestors.ts";
import { readSession } from "../session/read_session.ts";
import type { Reading } from "../session/update_record.ts";
import { lastSession } from "../session/last_session.ts";
import { locate, type Session, type SessionOptions } from "../session/locate.ts";
import { loadSettings } from "../store/settings.ts";
import { tell } from "../sys/stdio.ts";
import { clipEnd } from "../text/clip.ts";
import { ageOf, counted } from "../text/measure.ts";
import { oneLine } from "../text/plain.ts";

/** How the user names a session on the command line. */
export interface Naming extends SessionOptions {
  last?: boolean;
}

/** The options of a command that reports on a session. */
export interface ReportOptions extends Naming {
  json?: boolean;
  dryRun?: boolean;
}

/** The settings; an error if they are broken. With `--transcript` or `--dry-run` nothing is written. */
export async function strictSettings({ transcript, dryRun }: ReportOptions): Promise<Settings> {
  const { settings, problem } = await loadSettings({ remember: transcript === undefined && !dryRun });
  if (problem) throw new Failure(problem);
  return settings;
}

/** The options with `--last` replaced by the id that it stands for, which the user is told. */
export async function named({ last, ...options }: Naming): Promise<SessionOptions> {
  if (!last) return options;
  const { id, host, title, first_request, modified } = await lastSession(process.cwd());
  const about = title ?? first_request;
  tell(
    `prep-compact: took ${oneLine(id)} (${host}, ${ageOf(Date.parse(modified))} ago)${
      about ? `: ${clipEnd(about, 60)}` : ""
    }`,
  );
  return { session: id };
}

/** The session that the options name. */
export async function findSession(options: Naming): Promise<Session> {
  return locate(await named(options));
}

/** The session that the options name, caught up with its transcript. By default a long story comes abridged. */
export async function openSession(
  options: ReportOptions,
  { abridged = true } = {},
): Promise<{ session: Session; settings: Settings; reading: Reading }> {
  const settings = await strictSettings(options);
  const session = { ...await findSession(options), readOnly: options.dryRun };
  const reading = await readSession(session, { settings, abridged });
  noteGaps(reading);
  return { session, settings, reading };
}

/** Tells the user what a reading had to do without. */
export function noteGaps({ handoff, cursor }: Reading): void {
  if (handoff.skipped_lines > 0) {
    tell(`prep-compact: skipped ${counted(handoff.skipped_lines, "broken line")}`);
  }
  for (const { id, stored } of missingAncestors(cursor)) {
    const cost = stored ? "so its stored record stands in" : "and with it its history";
    tell(`prep-compact: the earlier transcript ${id && `${oneLine(id)} `}is missing, ${cost}`);
  }
}

/** Tells the user why some sessions are left out of a list, where the cause is one that they can act on. */
export function noteTrouble(error: unknown, path?: string): undefined {
  if (error instanceof Failure) {
    tell(`prep-compact: ${oneLine(`${path ? `skipped ${path}: ` : ""}${error.message}`)}`);
  }
}
