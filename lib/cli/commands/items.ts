import { BY_HAND } from "../../gate/request.ts";
import { prepare } from "../../session/gate.ts";
import { openSession, type ReportOptions } from "../open_session.ts";
import { printJson } from "../report.ts";

/** Prints the request that a provider would get. */
export async function items(options: ReportOptions): Promise<void> {
  printJson((await prepare({ ...await openSession(options), occasion: BY_HAND })).request);
}
