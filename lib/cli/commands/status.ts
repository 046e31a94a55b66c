import { changedFiles } from "../../brief/view.ts";
import { claude } from "../../hosts/claude/host.ts";
import { windowIn } from "../../hosts/claude/gauge.ts";
import { asText } from "../../model/json.ts";
import { emptyHandoff } from "../../record/recorder.ts";
import { refresh } from "../../session/catch_up.ts";
import { limitsFor, seekUsage } from "../../session/gauge.ts";
import { locate, type Session } from "../../session/locate.ts";
import { fileKey } from "../../store/paths.ts";
import { loadSettings } from "../../store/settings.ts";
import { statOf } from "../../sys/files.ts";
import { print, readPayload } from "../../sys/stdio.ts";
import { openSession, type ReportOptions } from "../open_session.ts";
import { report } from "../report.ts";
import { renderStatus, renderStatusLine } from "../render/status.ts";

const LINE_PATIENCE_MS = 300;

/** Shows the gauge, the context over time, and what is tracked. */
export async function status(options: ReportOptions & { line?: boolean }): Promise<void> {
  if (options.line) return statusLine(options);
  const { session, settings, reading: { handoff } } = await openSession(options);
  const limits = await limitsFor(session, handoff, settings);
  const { host, session_id, tokens, trend, compactions, pins, todos, agents, checks, waiting } = handoff;
  const tracked = {
    requests: handoff.requests.length,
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
    trend,
    compactions,
    ...tracked,
  };
  report(options, value, () => renderStatus({ title: session.host.title, handoff, ...limits }));
}

/** The session of Claude Code's status-line payload, with the model's window. */
async function fromPayload(): Promise<{ session: Session; window?: number }> {
  const payload = await readPayload();
  const [id, path] = [asText(payload.session_id), asText(payload.transcript_path)];
  const session = id && path
    ? { host: claude, id, key: await fileKey(id), path, cached: true }
    : await locate({ session: id || undefined, transcript: path || undefined });
  return { session, window: windowIn(payload) };
}

async function statusLine(options: ReportOptions): Promise<void> {
  const named = options.session !== undefined || options.transcript !== undefined;
  const { session, window } = named
    ? { session: await locate(options), window: undefined }
    : await fromPayload();
  const { settings } = await loadSettings({ remember: session.cached });
  // A new session has a status line before it has a transcript.
  const reading = statOf(session.path) &&
    await refresh(session, { settings, deadline: Date.now() + LINE_PATIENCE_MS, lean: true });
  const handoff = reading && reading.unread === 0
    ? reading.handoff
    : emptyHandoff({ host: session.host.name, session_id: session.id, transcript_path: session.path });
  if (reading?.unread) handoff.tokens = seekUsage(session, statOf(session.path)?.size ?? 0)?.tokens ?? null;
  handoff.window = window ?? handoff.window;
  print(
    renderStatusLine({ title: session.host.title, handoff, ...await limitsFor(session, handoff, settings) }),
  );
}
