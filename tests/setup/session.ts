import { claude } from "../../tools/sessions/claude.ts";

/** Saves a short session where its host keeps it, and returns the payload of its Stop hook. */
export function placeSession(box, session = claude()) {
  session.user("Add CSV export to the orders page.").edit("src/export.ts").reply("The export is written.");
  return session.payload("Stop", session.saveIn(box.home));
}
