import { composeDraft } from "../../brief/draft.ts";
import { tell } from "../../sys/stdio.ts";
import { openSession, type ReportOptions } from "../open_session.ts";
import { report } from "../report.ts";

/** Prints the draft, and nothing else, on standard output. */
export async function draft(options: ReportOptions): Promise<void> {
  const { session: { host }, reading } = await openSession(options);
  const line = `${host.hooks.steerable ? "/compact " : ""}${composeDraft(reading.handoff)}`;
  report(options, { draft: line }, () => line);
  if (!host.hooks.steerable) {
    tell(`${host.title}'s /compact takes no instructions: send this as a message, then type /compact.`);
  }
}
