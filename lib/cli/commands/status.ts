import { changedFiles } from "../../brief/view.ts";
import { ALL_HOSTS } from "../../hosts/hosts.ts";
import { emptyHandoff } from "../../record/empty_handoff.ts";
import { printed } from "../../record/printed.ts";
import { updateRecord } from "../../session/update_record.ts";
import { limitsFor, seekUsage } from "../../session/gauge.ts";
import { locate, type Session } from "../../session/locate.ts";
import { fileKey } from "../../store/paths.ts";
import { loadSettings } from "../../store/settings.ts";
import { print, readPayload } from "../../sys/stdio.ts";
import { findSession, openSession, type ReportOptions } from "../open_session.ts";
import { report } from "../report.ts";
import { renderStatusLine } from "../render/status_line.ts";

const LINE_PATIENCE_MS = 300;

/** Shows the gauge, the context over time, and what is tracked. */
export async function status(options: ReportOptions & { line?: boolean }): Promise<void> {
  if (options.line) return statusLine(options);
  const { session, settings, reading: { handoff } } = await openSession(options);
  const limits = await limitsFor(session, handoff, settings);
  const { host, session_id, tokens, trend, compactions, pins, todos, agents, checks, waiting } = printed(
    handoff,
  );
  const tracked = {
    requests: handoff.request_count,
    files: changedFiles(handoff).length,
    pins,
    todos,
    agents,
    checks,
    waiting,
  };
  const value = {
    host,
    session_id,
    tokens,
    threshold: limits.threshold,
    compaction_point: limits.point,
    auto_compaction: limits.automatic,
    trend,
    compactions,
    ...tracked,
  };
  // A status bar asks often, and is spared the libraries that measure text.
  const { renderStatus } = await import("../render/status.ts");
  report(options, value, () => renderStatus({ title: session.host.title, handoff, ...limits }));
}

/** The session of a status bar's payload, with the model's window. */
async function fromPayload(): Promise<{ session: Session; window?: number }> {
  const host = ALL_HOSTS.find(({ hooks }) => hooks.statusOf);
  const { sessionId: id, transcript: path, window, project } = host?.hooks.statusOf?.(await readPayload()) ??
    {};
  const session = host && id && path
    ? { host, id, key: await fileKey(id), path, project, cached: true }
    : await locate({ session: id || undefined, transcript: path || undefined });
  return { session, window };
}

async function statusLine(options: ReportOptions): Promise<void> {
  const named = options.session !== undefined || options.transcript !== undefined || options.last;
  const { session, window } = named
    ? { session: await findSession(options), window: undefined }
    : await fromPayload();
  const { settings } = await loadSettings({ remember: session.cached });
  // A new session has a status line before it has a transcript.
  const extent = session.host.sessions.storage.extentOf(session.path);
  const reading = extent &&
    await updateRecord(session, {
      quotes: settings.user_quotes,
      deadline: Date.now() + LINE_PATIENCE_MS,
      lean: true,
    });
  const handoff = reading && reading.unread === 0
    ? reading.handoff
    : emptyHandoff({ host: session.host.name, session_id: session.id, transcript_path: session.path });
  if (reading?.unread) handoff.tokens = seekUsage(session, extent?.size ?? 0)?.tokens ?? null;
  handoff.window = window ?? handoff.window;
  print(
    renderStatusLine({ title: session.host.title, handoff, ...await limitsFor(session, handoff, settings) }),
  );
}
