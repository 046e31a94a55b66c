import { messageOf } from "../../model/failure.ts";
import { skillFacts } from "../../session/skill_facts.ts";
import { loadSettings } from "../../store/settings.ts";
import { print } from "../../sys/stdio.ts";
import { oneLine } from "../../text/plain.ts";
import { findSession, type Naming } from "../open_session.ts";

const PATIENCE_MS = 10_000;

/** Prints what the skill starts from. It never fails, as the agent can draft a line without it. */
export async function facts(options: Naming): Promise<void> {
  try {
    const { settings } = await loadSettings({ remember: false });
    const session = await findSession({ ...options, session: options.session || undefined });
    print(await skillFacts(session, { settings, deadline: Date.now() + PATIENCE_MS }));
  } catch (error) {
    const cause = oneLine(messageOf(error)).replace(/ \(try: .*/, "");
    print(`No facts are available: ${cause}. Survey this conversation alone.`);
  }
}
