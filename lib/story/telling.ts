import type { Line, Request, UserLine } from "../model/handoff.ts";
import { withoutDirectives } from "../record/pins.ts";
import { isAboutCompaction, withoutDraft } from "../record/replies.ts";
import { clipEnd } from "../text/clip.ts";
import { oneLine } from "../text/plain.ts";

/**
 * What a line is to the story, which decides its claim to the room. `spoken` words are the user's or
 * another speaker's. The agent's are `answered` if the user's next words lean on them, a `conclusion`
 * if they end a turn, and a `remark` in mid-turn. A `trace` names tool calls.
 */
export type Role =
  | "spoken"
  | "effect"
  | "note"
  | "answered"
  | "conclusion"
  | "remark"
  | "report"
  | "summary"
  | "trace";

/** A line as it is to be told. */
export interface Telling {
  role: Role;
  /** Who said it: what stands before the colon. */
  label: string;
  /** What stands between the colon and the words, to say how they came. */
  lead?: string;
  text: string;
  id: string;
}

/** A longer answer says for itself what it is about. */
const LONGEST_LEANING = 200;

/** A request's own words: no pin, which stands by itself, and no pasted draft, which is our text. */
export function wordsOf({ text, via, context }: Omit<Request, "id">): string {
  // Of the host's own commands, only a compaction's instructions are words for the agent.
  if (via === "setting" && context && context !== "/compact") return "";
  const words = withoutDraft(withoutDirectives({ text, via }));
  return isAboutCompaction({ text: words }) ? "" : words;
}

/** What goes before a request's words, to say how they came. `alone` is where what they answer is not told. */
function leadOf({ via, context = "", text }: Request, { alone = false } = {}): string {
  if (via === "shell") return "(ran in the shell) ";
  if (via === "mid_turn") return "(typed in mid-turn) ";
  if (via === "command" || via === "setting") {
    return context && context !== text ? `${oneLine(context)} ` : "";
  }
  if (via === "denial") return `(refusing ${clipEnd(oneLine(context), 100) || "an action"}) `;
  return context && (alone || via === "answer")
    ? `(in answer to the agent's "${clipEnd(oneLine(context), 400)}") `
    : "";
}

/** A request as the story tells it. */
export function tellingOfRequest(line: UserLine, options?: { alone: boolean }): Telling {
  return { role: "spoken", label: "User", lead: leadOf(line, options), text: wordsOf(line), id: line.id };
}

function roleOfAgent(story: readonly Line[], index: number, calls: number): Role {
  let next = index + 1;
  while (story[next]?.who === "note" || story[next]?.who === "done") next++;
  const following = story[next];
  if (following?.who === "agent" && following.calls === story[index]?.calls) return "remark";
  if (following?.who === "user" && following.via !== "prompt" && following.via !== "command") {
    return following.via === "answer" && (following.calls ?? 0) <= (story[index]?.calls ?? 0) + 1
      ? "conclusion"
      : "remark";
  }
  if ((following?.calls ?? calls) !== (story[index]?.calls ?? calls)) {
    // The first words after a message in mid-turn are its answer.
    const before = story[index - 1];
    return before?.who === "user" && before.via === "mid_turn" ? "conclusion" : "remark";
  }
  return following?.who === "user" && following.text.length <= LONGEST_LEANING ? "answered" : "conclusion";
}

/** Each line of a story as it is to be told. `calls` is how many tools have been called by its end. */
export function tellingsOf(story: readonly Line[], calls: number): Telling[] {
  return story.map((line, index): Telling => {
    if (line.who === "user") return tellingOfRequest(line);
    const { who, text, id, by = "" } = line;
    switch (who) {
      case "agent":
        return {
          role: line.role as Role | undefined ?? roleOfAgent(story, index, calls),
          label: "Agent",
          text,
          id,
        };
      case "other":
        return { role: "spoken", label: "Message", lead: `(from ${by}) `, text, id };
      case "report":
        return { role: "report", label: "Subagent", lead: `(${by}) `, text, id };
      case "summary":
        return { role: "summary", label: "Earlier summary", text, id };
      case "done":
        return { role: "effect", label: "Done", text, id };
      default:
        return { role: "note", label: "Note", text, id };
    }
  });
}
