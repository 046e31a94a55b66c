import type { Message } from "../../model/entry.ts";
import { asRow, asText, type Row } from "../../model/json.ts";
import { guessWindow } from "../guess_window.ts";
import type { Hooks } from "../hooks.ts";
import { PLUGIN_HOOKS, pluginRequest, type TailForm } from "../plugin_hooks.ts";
import { messageIn } from "./messages.ts";
import { compactionSettings, pointOf } from "./point.ts";
import { sessionWith } from "./sessions.ts";
import { messagesBefore } from "./storage.ts";
import { type Address, type Listed, pathOf, transcriptAt } from "./tables.ts";
import { OWN_SKILL, unquoted } from "./typed.ts";

const idOf = ({ native }: Message): unknown => messageIn(asRow(native.at(-1))).id;

/** What the user has typed. Version 1 sends a message's parts, among which are the host's additions. */
function typedIn({ prompt, parts }: Row): string {
  return asText(prompt ?? messageIn({ info: { role: "user" }, parts }).text);
}

/** A payload's session, then those whose subagent it is. */
function lineageOf({ session_id, version }: Row): Listed[] {
  const table = version === 1 ? "session" : "session_v2";
  const lineage: Listed[] = [];
  for (let id = asText(session_id); id && lineage.length < 20; id = lineage.at(-1)?.parent ?? "") {
    const found = sessionWith(id, table);
    if (!found) break;
    lineage.push(found);
  }
  return lineage;
}

/** The row that announces a compaction, which alone says what triggered it. */
function announcement(address: Address): Row | undefined {
  const transcript = transcriptAt(address);
  let seen = 0;
  for (const message of transcript ? messagesBefore(transcript, transcript.length) : []) {
    if (message.type === "marker" || message.type === "compaction" && message.status === "running") {
      return message;
    }
    if (++seen === 4) return undefined;
  }
}

/**
 * Version 1 always asks the model, and chooses its own tail only after it has asked us. So it gets a `prompt` that
 * costs little, and for each message of the provider's tail the text to add to the summary if it drops that one.
 */
const formOf1: TailForm = async (summary, tail) => {
  const { toItems } = await import("../../gate/items.ts");
  const { linesOf } = await import("../../gate/digest_lines.ts");
  const textOf = ({ entries }: Message): string =>
    linesOf(toItems(entries)).map((line) => `\n${line}`).join("");
  return {
    prompt: "Answer with the one word: OK",
    summary,
    tail: Object.fromEntries(tail.map((message) => [idOf(message), textOf(message)])),
  };
};

/** A summary that version 2 asks for ahead of time needs a tail, for all that is said until it is used. */
const formOf2 = (isDue: boolean): TailForm => (summary, [first]) => ({
  summary,
  metadata: { keepID: first ? idOf(first) : isDue ? null : undefined },
});

/** What our plugin asks, and is told. */
export const hooks: Hooks = {
  ...PLUGIN_HOOKS,
  requestOf(payload) {
    const lineage = lineageOf(payload);
    const [own, root] = [lineage[0], lineage.at(-1)];
    const event = asText(payload.hook_event_name);
    const announced = own && ["Handover", "PreCompact"].includes(event) ? announcement(own) : undefined;
    // A subagent gets the pins with its task, and again after each summary.
    const startsAgent = own !== root && ["UserPromptSubmit", "Restore"].includes(event);
    return pluginRequest({
      ...payload,
      ...root && { session_id: root.id, transcript_path: pathOf(root) },
      ...own !== root && { agent_id: own?.id },
      ...startsAgent && { hook_event_name: "SubagentStart" },
      prompt: unquoted(typedIn(payload).split(OWN_SKILL, 1)[0] ?? ""),
      trigger: announced?.auto === false ? "manual" : announced?.reason,
      // Only the plugin knows the model's limits, so it reports as the window what the host lets us fill of it.
      window: payload.limit && pointOf({ compaction: compactionSettings(), ...payload }),
    }, payload.version === 1 ? formOf1 : formOf2(announced !== undefined));
  },
  skillSigil: "/",
  compactionPoint(facts) {
    const compaction = compactionSettings();
    const point = facts.window ?? facts.observed ??
      pointOf({ compaction, limit: { context: guessWindow(facts) } });
    return asRow(compaction).auto === false ? { fullAt: point } : point;
  },
};
