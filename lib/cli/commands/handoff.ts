import { printed } from "../../record/printed.ts";
import { readDelegates } from "../../session/delegates.ts";
import { updateRecord } from "../../session/update_record.ts";
import { findSession, noteGaps, type ReportOptions, strictSettings } from "../open_session.ts";
import { printJson } from "../report.ts";

/** Prints the handoff as it is stored: without the user's words if the settings say so. */
export async function handoff(options: ReportOptions): Promise<void> {
  const settings = await strictSettings(options);
  const session = await findSession(options);
  const reading = await updateRecord(session, { quotes: settings.user_quotes });
  await readDelegates(session, reading, { running: true });
  noteGaps(reading);
  printJson(printed(reading.handoff));
}
