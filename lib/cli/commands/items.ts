import type { Occasion } from "../../gate/request.ts";
import { prepare } from "../../session/gate.ts";
import { openSession, printJson, type ReportOptions } from "../open_session.ts";

/** A compaction that the user runs by hand is a local one on either host. */
export const BY_HAND: Occasion = { trigger: "manual", instructions: "", path: "local", mayReplace: true };

/** Prints the request that a provider would get. */
export async function items(options: ReportOptions): Promise<void> {
  printJson((await prepare({ ...await openSession(options), occasion: BY_HAND })).request);
}
