import { composeDraft } from "../../brief/draft.ts";
import { messageOf } from "../../model/failure.ts";
import { BRIEF_TAG } from "../../model/markup.ts";
import { briefFor } from "../../session/brief_for.ts";
import { readSession } from "../../session/read_session.ts";
import { locate, type SessionOptions } from "../../session/locate.ts";
import { loadSettings } from "../../store/settings.ts";
import { print } from "../../sys/stdio.ts";
import { oneLine } from "../../text/plain.ts";

// The skill runs when the context is nearly full.
const FACTS_CHARS = 8000;
const PATIENCE_MS = 10_000;

/** Prints what the skill starts from. It never fails: a non-zero exit would abort the skill. */
export async function facts(options: SessionOptions): Promise<void> {
  try {
    const { settings } = await loadSettings({ remember: false });
    const session = await locate({ ...options, session: options.session || undefined });
    const reading = await readSession(session, { settings, deadline: Date.now() + PATIENCE_MS });
    const { parts } = await briefFor(session, {
      reading,
      settings: { ...settings, brief_chars: FACTS_CHARS },
    });
    print(
      `Session ${oneLine(session.id)} of ${session.host.title}. Its draft so far:\n${
        composeDraft(reading.handoff)
      }\n`,
    );
    print(
      parts.join("\n").replaceAll(BRIEF_TAG, "prep-compact-facts").replace(
        ", restored after a compaction",
        "",
      ),
    );
  } catch (error) {
    print(
      `No facts are available: ${
        oneLine(messageOf(error)).replace(/ \(try: .*/, "")
      }. Survey this conversation alone.`,
    );
  }
}
