import { audit as auditOne } from "../../brief/audit.ts";
import { ALL_HOSTS } from "../../hosts/hosts.ts";
import { messageOf } from "../../model/failure.ts";
import type { Settings } from "../../model/settings.ts";
import { compactionsOf } from "../../session/compactions.ts";
import { allTranscripts } from "../../session/listing.ts";
import { locate, type Session } from "../../session/locate.ts";
import { probe } from "../../session/probe.ts";
import { tell, writeAll } from "../../sys/stdio.ts";
import { sum } from "../../text/measure.ts";
import { oneLine } from "../../text/plain.ts";
import { noteTrouble, type ReportOptions, strictSettings } from "../open_session.ts";
import { report } from "../report.ts";
import { METHOD, renderAllAudits, renderAudits, type SessionAudit } from "../render/audit.ts";
import { bar, isTerminal } from "../render/paint.ts";

const CLEAR_LINE = "\r\x1b[K";

async function auditsOf(
  session: Session,
  settings: Settings,
  counted?: Set<string>,
): Promise<SessionAudit[]> {
  const audits: SessionAudit[] = [];
  const normals = new Map<string, string>();
  for await (const evidence of compactionsOf(session, settings)) {
    // A fork or a branch has copies of its parent's compactions.
    if (
      !counted ||
      !evidence.inherited && counted.size < counted.add(evidence.id || `${session.id} ${evidence.index}`).size
    ) {
      audits.push({ session_id: session.id, host: session.host.name, ...auditOne(evidence, normals) });
    }
  }
  return audits;
}

/** Shows what each compaction of a session, or of every session, kept and lost. Nothing is stored. */
export async function audit(options: ReportOptions & { all?: boolean }): Promise<void> {
  const settings = await strictSettings({ dryRun: true });
  if (!options.all) {
    const compactions = await auditsOf(await locate(options), settings);
    return report(options, { method: METHOD, compactions }, () => renderAudits(compactions));
  }

  const transcripts = allTranscripts(ALL_HOSTS, noteTrouble).reverse();
  const total = sum(transcripts, ({ size }) => size);
  const progress = isTerminal(2) ? (text: string) => writeAll(2, CLEAR_LINE + text) : () => {};
  const compactions: SessionAudit[] = [];
  const counted = new Set<string>();
  let [sessions, read] = [0, 0];
  for (const [index, { host, path, size }] of transcripts.entries()) {
    progress(`${bar(read / total, 40).join("")} ${index} of ${transcripts.length} sessions`);
    read += size;
    try {
      const { id, subagent } = await probe(path, host) ?? {};
      if (!id || subagent) continue;
      compactions.push(
        ...await auditsOf({ host, id, key: "", path, cached: false }, settings, counted),
      );
      sessions++;
    } catch (error) {
      progress("");
      tell(`prep-compact: skipped ${oneLine(`${path}: ${messageOf(error)}`)}`);
    }
  }
  progress("");
  report(options, { method: METHOD, sessions, compactions }, () => renderAllAudits(compactions, sessions));
}
