import type { Entry, Link } from "../../model/entry.ts";
import { asText, type Row } from "../../model/json.ts";

/** Opens the row in which the host replays an approved plan into a cleared context. */
export const PLAN_REPLAY = "Implement the following plan:";

const AFTER_PLAN = "\nIf you need specific details from before exiting plan mode";
const FEEDBACK = "\nUser feedback on this plan: ";
/** `… read the full transcript at: /home/dev/.claude/projects/-shop/<id>.jsonl` */
const OLD_TRANSCRIPT = / at: (.*[\\/]([0-9a-f-]{36})\.jsonl)$/m;

/** What such a row says, and the link to the session that made the plan. */
export function replayIn(row: Row, text: string): { entries: Entry[]; link?: Link } {
  const plan = asText(row.planContent) || (text.slice(PLAN_REPLAY.length).split(AFTER_PLAN)[0] ?? "");
  // The model wrote the plan, so a path in that links nothing.
  const [closing = "", typed = ""] = text.slice(text.indexOf(plan) + plan.length).split(FEEDBACK);
  const feedback = asText(row.planFeedback) || typed;
  const [, path, id] = OLD_TRANSCRIPT.exec(closing.split(AFTER_PLAN)[1]?.slice(0, 5000) ?? "") ?? [];
  const words: Entry = {
    kind: "user",
    text: feedback,
    via: "answer",
    context: "Approve the plan?",
    unseen: true,
  };
  return {
    // The plan is the new context's whole task.
    entries: [
      { kind: "summary", text },
      { kind: "plan", change: "approved", text: plan },
      ...feedback ? [words] : [],
    ],
    link: id ? { id, path, approved: asText(row.timestamp), fresh: true } : undefined,
  };
}
