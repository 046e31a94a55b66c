import type { Message, Said } from "../model/entry.ts";
import { asNumber, asText, type Row } from "../model/json.ts";
import { commonEvent, impendingIn, requestFor } from "./command_hooks.ts";
import type { Expressed, Handover, HookEvent, HookRequest, Hooks } from "./hooks.ts";
import type { Kept } from "./kept.ts";

// Hosts that have a JavaScript API in place of command hooks. Our plugin there sends the payloads of command
// hooks and two of its own, and gets the outcome back as it is.

/** What all hosts that we reach through a plugin have in common. */
export const PLUGIN_HOOKS = {
  // An empty outcome is printed too: silence tells the plugin that the hook has failed.
  answer: (outcome) => ({ ...outcome }),
  steerable: true,
  delivery: { parts: 1, partSize: Infinity },
  lagMs: 0,
  patienceMs: 45_000,
  restoresLate: false,
} satisfies Partial<Hooks>;

/** A host's own form of one summary and the messages that stay after it, as `Outcome.replacement` has it. */
export type TailForm = (summary: string, tail: readonly Message[]) => unknown;

function isSummary(piece: Kept): boolean {
  return typeof piece === "string" || piece.entries.every(({ kind }) => kind === "summary");
}

/** These hosts make up a result for a call that a crash has left without one, so it awaits nothing. */
function withoutOrphans(messages: readonly Message[]): Message[] {
  const results = messages.flatMap(({ entries }) => entries.filter((entry) => entry.kind === "tool_result"));
  const answered = new Set(results.map(({ call_id }) => call_id));
  const stays = (entry: Said): boolean => entry.kind !== "tool_call" || answered.has(entry.call_id);
  return messages.map(({ entries, native }) => ({ entries: entries.filter(stays), native }))
    .filter(({ entries }) => entries.length > 0);
}

/** The handover of a host whose new history can only be one summary and a tail of whole messages. */
function tailHandover(form: TailForm): Handover {
  return {
    live: withoutOrphans,
    async express(kept): Promise<Expressed> {
      const cut = [...kept, undefined].findIndex((piece) => piece === undefined || !isSummary(piece));
      const tail = kept.slice(cut).flatMap((piece) =>
        typeof piece === "object" && piece.whole ? piece.message : []
      );
      if (cut + tail.length < kept.length) {
        return {
          reason: "host_cannot_apply",
          detail: "this host takes one summary and then the latest messages, whole: replace all before them",
        };
      }
      const texts = kept.slice(0, cut).flatMap((piece) =>
        typeof piece === "string" ? piece : piece.entries.map(({ text }) => text)
      );
      return { native: await form(texts.join("\n\n"), tail) };
    },
  };
}

function eventOf(payload: Row, form: TailForm): HookEvent | undefined {
  switch (payload.hook_event_name) {
    case "Restore":
      return { kind: "request" };
    case "Handover":
      return { kind: "handover", early: false, handover: tailHandover(form), ...impendingIn(payload) };
    case "SessionEnd":
      return {
        kind: "clearing",
        terminal: asText(payload.terminal),
        approvedAt: () => Promise.resolve(undefined),
      };
    case "SessionStart":
      return { kind: "start", source: "new", terminal: asText(payload.terminal) };
    case "Stop":
      return { kind: "rest", window: asNumber(payload.window) || undefined };
    default:
      return commonEvent(payload);
  }
}

/** What a plugin's payload asks. */
export function pluginRequest(payload: Row, form: TailForm): HookRequest | undefined {
  return requestFor(payload, eventOf(payload, form));
}
