import type { Fact, Relay } from "../../model/entry.ts";
import { tagged } from "../../text/tagged.ts";

const NOTIFICATION = /^<(?:task|agent|bash)-notification>/;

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
    if (!hasEnded(tagged(notice, "status"))) return [];
    const code = /exit code (\d+)\)?$/.exec(tagged(notice, "summary"))?.[1];
    // A quick agent's notice can come before the result that gives its id.
    return ["task-id", "agent-id", "shell-id", "tool-use-id"].map((tag) => tagged(notice, tag)).filter(
      Boolean,
    )
      .map((id): Fact => ({ kind: "work_ended", id, exitCode: code ? Number(code) : undefined }));
  });
}

/** What a notice of the host's passes on from a subagent. */
export function relayIn(text: string): Relay | undefined {
  const report = NOTIFICATION.test(text) ? tagged(text, "result") : "";
  return report ? { role: "report", from: tagged(text, "task-id"), text: report } : undefined;
}
