import type { Entry } from "../../model/entry.ts";
import { asList, asRow, asText, contentText, jsonText, type Row } from "../../model/json.ts";
import { endsIn, hasEnded, relayIn } from "./notices.ts";
import { carriedWork } from "./running_work.ts";

const RESTORED = ["compact_file_reference", "file", "plan_file_reference", "task_status", "todo"];

/** The entries of an attachment that is not the user's words. */
export function attachmentEntries(attachment: Row): Entry[] {
  const type = asText(attachment.type);
  const shown: Entry[] = RESTORED.includes(type) ? [{ kind: "context", text: jsonText(attachment) }] : [];
  switch (type) {
    case "queued_command": {
      const text = contentText(attachment.prompt);
      return [{ kind: "context", text, relay: relayIn(text) }, ...endsIn(text)];
    }
    case "hook_additional_context":
      return asList(attachment.content).map((text) => ({ kind: "context", text: asText(text), hook: true }));
    case "invoked_skills":
      return asList(attachment.skills).map(asRow)
        .map(({ name, content }) => ({ kind: "context", text: asText(content), skill: asText(name) }));
    case "goal_status":
      return [{
        kind: "goal",
        text: attachment.met === true || attachment.failed === true ? "" : asText(attachment.condition),
      }];
    case "session_cron_carry":
      return carriedWork(attachment);
    case "task_status":
      return hasEnded(asText(attachment.status))
        ? [...shown, { kind: "work_ended", id: asText(attachment.taskId) }]
        : shown;
    case "environment": {
      const { isWorktree, workingDirectory } = asRow(attachment.snapshot);
      return attachment.snapshot
        ? [{ kind: "place", worktree: isWorktree === true ? asText(workingDirectory) : "" }]
        : [];
    }
  }
  return shown;
}
