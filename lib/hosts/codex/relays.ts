import type { Entry, Relay } from "../../model/entry.ts";
import { asList, asRow, asText, parseRow } from "../../model/json.ts";
import { tagged } from "../../text/tagged.ts";

const PAYLOAD = "Payload:\n";
const REPLY_TAG = "send_user_message_question_reply";

/** Whether a subagent's message is its last. */
export function endsAgent(text: string): boolean {
  return text.startsWith("Message Type: FINAL_ANSWER");
}

/** What a subagent's message says, less its header. */
export function reportIn(text: string, from: string): Relay | undefined {
  const at = text.slice(0, 1000).indexOf(PAYLOAD);
  return text.startsWith("Message Type: ")
    ? { role: "report", from, text: at === -1 ? "" : text.slice(at + PAYLOAD.length) }
    : undefined;
}

/** Whether a message is wholly another thread's. The first one of a thread is logged as if it were typed. */
export function isDelegation(text: string): boolean {
  return /^<codex_delegation>\s*<source_thread_id>/.test(text) &&
    text.trimEnd().endsWith("</codex_delegation>");
}

/** What a heartbeat, or another thread, has sent. */
export function messageIn(raw: string): Relay | undefined {
  const text = raw.trimStart();
  if (text.startsWith("<heartbeat>") && text.includes("</heartbeat>")) {
    return {
      role: "message",
      from: `heartbeat ${tagged(text, "automation_id")}`.trim(),
      text: tagged(text, "instructions"),
    };
  }
  if (!text.startsWith("<codex_delegation>")) return undefined;
  return { role: "message", from: `thread ${tagged(text, "source_thread_id")}`, text: tagged(text, "input") };
}

/** The user's answers to asynchronous questions, out of the envelope that the host sends them in, and any other words. */
export function repliesIn(text: string): { replies: Entry[]; rest: string } {
  const close = `</${REPLY_TAG}>`;
  const end = text.startsWith(`<${REPLY_TAG}>`) ? text.lastIndexOf(close) : -1;
  if (end === -1) return { replies: [], rest: text };
  const listIn = (json: string): readonly unknown[] => [parseRow(`{"list":${json}}`)?.list ?? []].flat();
  const replies = listIn(tagged(text, REPLY_TAG)).map(asRow).flatMap(
    ({ questionItemId, question, answer }): Entry[] => {
      const [, call, index] = asList(listIn(asText(questionItemId)));
      return [
        { kind: "question_closed", id: `${call} ${index}` },
        {
          kind: "user",
          text: [answer].flat().map(asText).join("\n"),
          via: "answer",
          context: asText(question),
          unseen: true,
        },
      ];
    },
  );
  return { replies, rest: replies.length > 0 ? text.slice(end + close.length).trim() : text };
}
