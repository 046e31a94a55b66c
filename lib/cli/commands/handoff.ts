import { refresh } from "../../session/catch_up.ts";
import { locate } from "../../session/locate.ts";
import { addRunningAgents } from "../../session/replay.ts";
import { noteGaps, type ReportOptions, strictSettings } from "../open_session.ts";
import { printJson } from "../report.ts";

/** Prints the handoff as it is stored: without the user's words if the settings say so. */
export async function handoff(options: ReportOptions): Promise<void> {
  const settings = await strictSettings(options);
  const session = await locate(options);
  const reading = await refresh(session, { settings });
  await addRunningAgents(session, reading);
  noteGaps(reading);
  printJson(reading.handoff);
}
