import type { Fact, Relay } from "../../model/entry.ts";
import { tagged } from "../../text/tagged.ts";

const NOTIFICATION = /^<(?:task|agent|bash)-notification>/;
/** `<channel source="chat" user="ann">`, perhaps after a line of the host's that announces it */
const MESSAGE =
  /^(?:[^<\n]{0,200}:\n+)?<(channel|cross-session-message|teammate-message|agent-message)\b([^>]{0,2000})>/;

/** Whether a status word says that work is over. */
export function hasEnded(status: string): boolean {
  return status !== "" && status !== "running" && status !== "pending";
}

/** Whether a text of the host's starts a turn by itself. */
export function wakes(text: string): boolean {
  return /^<(?:\w+-notification|teammate-message)/.test(text);
}

/** The end of each agent or command that a notice of the host's reports. */
export function endsIn(text: string): Fact[] {
  if (text.startsWith("<teammate-message") && /"type":"(?:idle_notification|shutdown_approved)"/.test(text)) {
    return [{ kind: "work_ended", id: /teammate_id="([^"]*)"/.exec(text)?.[1] ?? "" }];
  }
  if (!NOTIFICATION.test(text)) return [];
  return text.split(/<\/(?:task|agent|bash)-notification>/).slice(0, -1).flatMap((notice) => {
    const expired = /^\[Monitor (?:expired|timed out|stopped)/.test(tagged(notice, "event"));
    if (!hasEnded(tagged(notice, "status")) && !expired) return [];
    const code = /exit code (\d+)\)?$/.exec(tagged(notice, "summary"))?.[1];
    // A quick agent's notice can come before the result that gives its id.
    return ["task-id", "agent-id", "shell-id", "tool-use-id"].map((tag) => tagged(notice, tag)).filter(
      Boolean,
    )
      .map((id): Fact => ({ kind: "work_ended", id, exitCode: code ? Number(code) : undefined }));
  });
}

/** What a text of the host's passes on from a subagent, a teammate, a channel or another session. */
export function relayIn(text: string): Relay | undefined {
  if (NOTIFICATION.test(text)) {
    const summary = tagged(text, "summary");
    const report = tagged(text, "result") ||
      (summary.startsWith("Agent ") ? `(${tagged(text, "status")})` : "");
    return report
      ? { role: "report", from: tagged(text, "task-id") || tagged(text, "agent-id"), text: report }
      : undefined;
  }
  const [opening = "", tag, attributes = ""] = MESSAGE.exec(text) ?? [];
  const end = text.lastIndexOf(`</${tag}>`);
  const body = text.slice(text.indexOf(opening) + opening.length, end).trim();
  if (!tag || end === -1 || body.startsWith('{"type":"')) return undefined;
  const attribute = (names: string): string =>
    new RegExp(`\\b(?:${names})="([^"]*)"`).exec(attributes)?.[1] ?? "";
  const sender = attribute("teammate_id|user|from-name|from");
  if (tag === "teammate-message" || tag === "agent-message") {
    return { role: "report", from: sender, text: body };
  }
  const from = tag === "channel" ? `channel ${attribute("source")}` : "another session";
  return { role: "message", from: sender ? `${sender} through ${from}` : from, text: body };
}
