import { auditSession } from "../../session/audit_session.ts";
import { Sweep } from "../../session/sweep.ts";
import { chosenTranscripts } from "../chosen_transcripts.ts";
import { findSession, type ReportOptions, strictSettings } from "../open_session.ts";
import { report } from "../report.ts";
import { METHOD, renderAllAudits, renderAudits } from "../render/audit.ts";
import { progressWatcher } from "../render/progress.ts";

/** Shows what each compaction of a session, or of every session, kept and lost. Nothing is stored. */
export async function audit(options: ReportOptions & { all?: boolean }): Promise<void> {
  const settings = await strictSettings({ dryRun: true });
  if (!options.all) {
    const compactions = (await auditSession(await findSession(options), { settings })).map(({ audit }) =>
      audit
    );
    return report(options, { method: METHOD, compactions }, () => renderAudits(compactions));
  }

  const oldestFirst = chosenTranscripts({}).reverse();
  await using sweep = new Sweep(oldestFirst, progressWatcher());
  const audited = await sweep.run("audit", { on: oldestFirst, options: settings });
  // A fork or a branch has copies of its parent's compactions.
  const copies = Map.groupBy(audited.flatMap(({ value }) => value), ({ key }) => key);
  const compactions = [...copies.values()].map(([first]) => first!.audit);
  const sessions = audited.length;
  report(options, { method: METHOD, sessions, compactions }, () => renderAllAudits(compactions, sessions));
}
