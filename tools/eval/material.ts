import type { Session } from "../../lib/session/locate.ts";
import { readEntries } from "../../lib/session/read_entries.ts";
import { isSaid } from "../../lib/model/entry.ts";
import { head } from "../../lib/text/clip.ts";
import { scrub } from "../../lib/text/redact.ts";

/** Real text to bury rules in. */
export interface Material {
  /** Paragraphs that users and agents wrote. */
  prose: string[];
  /** Tool output: logs and code. */
  pastes: string[];
}

const MOST = 5000;

/** Gathers prose and tool output from some transcripts. */
export async function materialOf(sessions: readonly Session[]): Promise<Material> {
  const [prose, pastes] = [new Set<string>(), new Set<string>()];
  for (const session of sessions) {
    await readEntries(session, {
      whole: true,
      onEntry(entry) {
        if (!isSaid(entry) || entry.unseen) return;
        const { kind, text } = entry;
        if (kind === "tool_result" && text.length > 1500 && pastes.size < MOST) {
          pastes.add(scrub(head(text, 6000)).replace(/^ *\d+[→\t]/gm, ""));
        }
        if (kind !== "user" && kind !== "assistant") return;
        for (const paragraph of text.replace(/```[^]*?```/g, "").split("\n")) {
          const isProse = /^[A-Za-z].{60,900}[.?]$/.test(paragraph) && prose.size < MOST;
          if (isProse) prose.add(scrub(paragraph));
        }
      },
    });
  }
  return { prose: [...prose], pastes: [...pastes] };
}
