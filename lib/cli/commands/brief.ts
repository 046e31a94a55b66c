import { briefFor } from "../../session/brief_for.ts";
import { openSession, type ReportOptions } from "../open_session.ts";
import { report } from "../report.ts";

/** Prints what a compaction now would restore. */
export async function brief(options: ReportOptions): Promise<void> {
  const { session, settings, reading } = await openSession(options);
  const { parts } = await briefFor(session, { reading, settings });
  report(options, { parts }, () => parts.join("\n"));
}
