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

/** The user's answers to asynchronous questions, out of the envelope that the host sends them in. */
export function repliesIn(text: string): Entry[] {
  if (!text.startsWith(`<${REPLY_TAG}>`)) return [];
  const listIn = (json: string): readonly unknown[] => [parseRow(`{"list":${json}}`)?.list ?? []].flat();
  return listIn(tagged(text, REPLY_TAG)).map(asRow).flatMap(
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
}
