import { isSaid, type Message, type Said } from "../../model/entry.ts";
import { asList, asRow, asText, type Row } from "../../model/json.ts";
import { isBrief, markSkill, SKILL_NAME } from "../../model/markup.ts";
import { Ledger } from "../../record/ledger.ts";
import { isScheduled } from "../../record/work.ts";
import { clipEnd } from "../../text/clip.ts";
import type { Expressed, Handover } from "../hooks.ts";
import type { Kept } from "../kept.ts";
import { ClaudeReader } from "./reader.ts";

// The mod keeps 4 MiB of our output.
const LARGEST_ANSWER = 4_000_000;
// The host's own compaction puts back 5,000 tokens of a skill, and 25,000 in all.
const LONGEST_SKILL = 20_000;
const ALL_SKILLS = 100_000;

/** A message of the `session.compact` mod, as the transcript would have it. */
function asTranscriptRow(live: Row): Row {
  const results = asList(live.toolResults).map(asRow);
  const content = [
    ...results.map(({ tool_use_id, text, isError }) => ({
      type: "tool_result",
      tool_use_id,
      content: text,
      is_error: isError,
    })),
    { type: "text", text: live.text },
    ...asList(live.toolUses).map(asRow).map(({ tool_use_id, tool, input }) => ({
      type: "tool_use",
      id: tool_use_id,
      name: tool,
      input,
    })),
  ];
  return { type: live.role, message: { content }, toolUseResult: results[0]?.result, rowSource: "hook" };
}

const isAttached = (message?: Message): boolean => message?.entries[0]?.attached === true;

function textMessage(text: string): Row {
  return { role: "user", text, toolUses: [] };
}

/** The `session.compact` mod's side of a replacement, for the messages in its payload. */
export function modHandover(payloadMessages: unknown): Handover {
  const natives = asList(payloadMessages).map(asRow);
  /** Messages on which the host has hung an old brief, which would stay if they were kept as they are. */
  const burdened = new Set<Message>();
  /** The latest text of each skill in the context. The mod is not shown those that the host put back. */
  const skills = new Map<string, Said>();

  /** The mod says what the model sees; only the transcript says who wrote a text, and has what was typed mid-turn. */
  function live(recorded: readonly Message[]): Message[] {
    const handles = new Set(natives.map(({ handle }) => handle));
    const known = new Map<unknown, { message?: Message; hung: Message[] }>();
    const messages: Message[] = [];
    let hung = messages;
    for (const message of recorded) {
      const key = message.native.at(-1)?.uuid;
      if (key && handles.has(key)) known.set(key, { message, hung: hung = [] });
      else if (isAttached(message) || hung !== messages) hung.push(message);
      for (const entry of message.entries) {
        if (entry.kind === "context" && entry.skill) skills.set(entry.skill, entry);
      }
    }

    let seen: Said[] = [];
    const reader = new ClaudeReader({
      emit: (entry) => isSaid(entry) && seen.push(entry),
      ledger: new Ledger(),
      whole: true,
    });
    const reasoning: Row[] = [];
    for (const native of natives) {
      const { message, hung = [] } = known.get(native.handle) ?? {};
      seen = [];
      reader.read(asTranscriptRow(native), 0);
      // The host may have cleared an old result since it was recorded.
      const entries = message?.entries.map((entry): Said =>
        entry.kind === "tool_result"
          ? {
            ...entry,
            text: seen.find((own) => own.kind === entry.kind && own.call_id === entry.call_id)?.text ?? "",
          }
          : entry
      ) ?? seen;
      if (entries.length === 0) {
        reasoning.push(native);
      } else {
        const whole = { entries, native: [...reasoning.splice(0), native] };
        if (hung.some(({ entries }) => entries.some(({ text }) => isBrief(text)))) burdened.add(whole);
        messages.push(whole);
      }
      messages.push(...hung.filter(isAttached).map(({ entries }) => ({ entries, native: [] })));
    }
    return messages;
  }

  /** The host puts invoked skills back after its own compaction, and not after a replacement. */
  function carriedSkills(kept: readonly Kept[]): Row[] {
    const staying = new Set(kept.flatMap((piece) => typeof piece === "string" ? [] : piece.entries));
    let room = ALL_SKILLS;
    return [...skills].filter(([name, entry]) => !name.endsWith(SKILL_NAME) && !staying.has(entry)).reverse()
      .map(([name, { text }]) => markSkill(name, clipEnd(text, LONGEST_SKILL)))
      .filter((text) => (room -= text.length) >= 0).reverse().map(textMessage);
  }

  /** A message with its handle keeps all that the host has hung on it. */
  function rebuild(kept: readonly Kept[], history: readonly Message[]): Row[] {
    const staying = new Set(kept.map((piece) => typeof piece === "string" ? undefined : piece.message));
    const carried = new Set<Message>();
    return kept.flatMap((piece): Row[] => {
      if (typeof piece === "string") return [textMessage(piece)];
      const { message, entries, whole } = piece;
      if (carried.has(message)) return [];
      const following = history.slice(history.indexOf(message) + 1);
      const attached = following.slice(0, [...following, undefined].findIndex((next) => !isAttached(next)));
      const native = message.native.at(-1);
      if (native && whole && !burdened.has(message) && attached.every((next) => staying.has(next))) {
        for (const next of attached) carried.add(next);
        return message.native;
      }
      const stays = (part: unknown): boolean =>
        entries.some((entry) => "call_id" in entry && entry.call_id === asRow(part).tool_use_id);
      const toolResults = asList(native?.toolResults).filter(stays);
      return [...message.native.slice(0, -1), {
        role: asText(native?.role) || "user",
        text: entries.filter((entry) => !("call_id" in entry)).map(({ text }) => text).join("\n"),
        toolUses: asList(native?.toolUses).filter(stays),
        ...toolResults.length > 0 && { toolResults },
      }];
    });
  }

  return {
    live,
    express(kept, { messages, handoff, restores }): Expressed {
      // Only its own compaction writes the row from which `--resume` takes them up again.
      if (handoff.background.some(isScheduled)) {
        return {
          reason: "drops_running_work",
          detail: "a replacement would end the session's scheduled jobs at its next resume",
        };
      }
      if (!restores && handoff.background.length + handoff.agents.length > 0) {
        return {
          reason: "drops_running_work",
          detail: "with restore off, nothing would tell of the running work",
        };
      }
      const native = [...carriedSkills(kept), ...rebuild(kept, messages)];
      return Buffer.byteLength(JSON.stringify(native)) > LARGEST_ANSWER
        ? {
          reason: "host_cannot_apply",
          detail: "the new history, with its images, is over the 4 MB that a mod takes",
        }
        : { native };
    },
  };
}
