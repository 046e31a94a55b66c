import process from "node:process";
import { type Brief, type BriefOptions, composeBrief } from "../brief/brief.ts";
import type { Settings } from "../model/settings.ts";
import { BYTES_PER_TOKEN } from "../text/measure.ts";
import { shellWord } from "../text/plain.ts";
import type { Reading } from "./update_record.ts";
import { limitsFor } from "./gauge.ts";
import type { Session } from "./locate.ts";

/** What a brief is made from. */
export interface BriefSource {
  reading: Pick<Reading, "handoff"> & Partial<Reading>;
  settings: Settings;
  /** The ids of requests that the new history already holds word for word. */
  held?: ReadonlySet<string>;
  /** How many hooks will deliver it, if not as many as the host has. */
  parts?: number;
}

/** The command that searches a session from the agent's shell, whatever is on its PATH. */
function recallCommand({ id }: Session): string {
  return `${shellWord(process.execPath)} recall --session ${shellWord(id)}`;
}

/** A session's brief, within its host's cap and the configured share of the context. */
export function briefAt(
  session: Session,
  { reading, settings, held, parts, point, cache }: BriefSource & Pick<BriefOptions, "cache"> & {
    point: number;
  },
): Brief {
  return composeBrief(reading.handoff, {
    ...session.host.hooks.delivery,
    ...parts && { parts },
    characters: settings.brief_chars,
    bytes: Math.floor(point * settings.brief_percent / 100) * BYTES_PER_TOKEN,
    recall: recallCommand(session),
    held,
    cache,
    unread: reading.unread,
    unreadAgents: reading.unreadAgents,
    missing: reading.cursor?.links.filter(({ missing }) => missing !== undefined),
  });
}

/** Like `briefAt`, at the point where the host will compact this session. */
export async function briefFor(session: Session, source: BriefSource): Promise<Brief> {
  const { point } = await limitsFor(session, source.reading.handoff, source.settings);
  return briefAt(session, { ...source, point });
}
