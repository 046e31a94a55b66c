import { type Brief, type BriefOptions, composeBrief } from "../brief/brief.ts";
import type { Settings } from "../model/settings.ts";
import { ownPath } from "../sys/own_path.ts";
import { BYTES_PER_TOKEN, counted } from "../text/measure.ts";
import { oneLine, shellWord } from "../text/plain.ts";
import { programWord } from "../text/program_word.ts";
import { ruleWord } from "../wiring/rule_word.ts";
import { missingAncestors } from "./ancestors.ts";
import { budgetPoint } from "./gauge.ts";
import type { Session } from "./locate.ts";
import type { Reading } from "./update_record.ts";

/** What a brief is made from, and how it differs from the one that stands alone. */
export interface BriefSource extends Partial<BriefOptions> {
  reading: Pick<Reading, "handoff"> & Partial<Reading>;
  settings: Settings;
}

/** The command that searches a session from the agent's shell, whatever is on its PATH. */
function recallCommand({ id, host }: Session): string {
  return host.hooks.allowsOwnRecall?.()
    ? `${ruleWord(ownPath())} recall --own`
    : `${programWord(ownPath())} recall --session ${shellWord(id)}`;
}

/** What a record lacks, each in a few words. */
function gapsOf({ unread, unreadAgents, cursor }: Partial<Reading>): string[] {
  return [
    ...unread ? ["a part of the transcript that there was no time to read"] : [],
    ...unreadAgents ? [`the edits of ${counted(unreadAgents, "subagent")}, not read yet`] : [],
    ...(cursor ? missingAncestors(cursor) : []).map(({ id, stored }) =>
      `the ${stored ? "tool output" : "history"} before this transcript (${
        id ? `that of ${oneLine(id)}` : "the earlier one"
      } is missing or cut)`
    ),
  ];
}

/** A session's brief, within its host's cap and the configured share of the context. */
export function briefAt(
  session: Session,
  { reading, settings, point, ...options }: BriefSource & { point: number },
): Brief {
  return composeBrief(reading.handoff, {
    ...session.host.hooks.delivery,
    characters: settings.brief_chars,
    bytes: Math.floor(point * settings.brief_percent / 100) * BYTES_PER_TOKEN,
    recall: recallCommand(session),
    gaps: gapsOf(reading),
    ...options,
  });
}

/** Like `briefAt`, at the point where the host will compact this session. */
export async function briefFor(session: Session, source: BriefSource): Promise<Brief> {
  const point = await budgetPoint(session, source.reading.handoff);
  return briefAt(session, { ...source, point });
}
