import { Failure } from "../../model/failure.ts";
import { queryOf } from "../../search/query.ts";
import { search as searchIn } from "../../session/search.ts";
import { projectOf } from "../../sys/project.ts";
import { counted } from "../../text/measure.ts";
import { oneLine } from "../../text/plain.ts";
import { type Choice, chosenTranscripts } from "../chosen_transcripts.ts";
import { report } from "../report.ts";
import { progressWatcher } from "../render/progress.ts";
import { continuing, renderMatches } from "../render/sessions.ts";

/** Finds past sessions by what was said and done in them. Nothing is stored. */
export async function search(
  typed: string[],
  options: Choice & { all?: boolean; limit: number; json?: boolean },
): Promise<void> {
  const words = typed.join(" ").trim();
  if (!words) throw new Failure("search takes some words (to list sessions: prep-compact sessions)", 2);
  const project = options.all ? undefined : projectOf(process.cwd());
  const { matches, searched } = await searchIn(chosenTranscripts(options), {
    words,
    project,
    since: options.since,
    limit: options.limit,
    watcher: progressWatcher(),
  });
  const sessions = matches.map((match) => ({ ...match, continue: continuing(match) }));
  const scope = `${counted(searched, "session")}${project ? ` of ${oneLine(project.folders[0] ?? "")}` : ""}`;
  const wider = project ? " Add --all to search every project." : "";
  report(
    options,
    { searched, sessions },
    () =>
      matches.length > 0
        ? `${renderMatches(matches, queryOf(words).terms)}\nSearched ${scope}.${wider}`
        : `Nothing matches in ${scope}.${wider}`,
  );
}
