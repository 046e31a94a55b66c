import { callCount } from "../../brief/view.ts";
import type { Said } from "../../model/entry.ts";
import type { Handoff } from "../../model/handoff.ts";
import type { Item } from "../../model/item.ts";
import { withoutDraft } from "../../record/replies.ts";
import { type Telling, tellingsOf } from "../../story/telling.ts";
import { clipEnd } from "../../text/clip.ts";
import { oneLine } from "../../text/plain.ts";
import { scrub, scrubWithin } from "../../text/redact.ts";
import { isDigest } from "../digest_lines.ts";
import { summaryBody } from "../items.ts";

/** What the built-in provider knows besides the request: the entry behind each item, and the session's record. */
export interface Sources {
  entries: readonly Said[];
  handoff: Handoff;
}

/** A line, and the index of the item that it goes with. */
export type Placed = Telling & { item: number };

/** The calls of one run, one tool a line: those that changed files first, and a failed one marked. */
function traceOf(calls: readonly Said[], failed: ReadonlySet<string>): string {
  const tools = new Map<string, Set<string>>();
  const own = calls.filter((call) => call.kind === "tool_call").sort((a, b) => +!!b.changes - +!!a.changes);
  for (const { tool, subjects, call_id } of own) {
    const named = tools.get(tool) ?? new Set();
    tools.set(tool, named);
    for (const subject of subjects) {
      named.add(clipEnd(oneLine(scrubWithin(subject, 1000)), 160) + (failed.has(call_id) ? " (failed)" : ""));
    }
  }
  return [...tools].map(([tool, subjects]) => `${scrub(tool)} ${[...subjects].join(", ")}`.trim()).join("\n");
}

/** An item that the story does not have, as when the transcript lags, or that only a digest tells. */
function ownTelling({ kind, id, text = "", user_text }: Item): Telling | undefined {
  if (kind === "user") return { role: "spoken", label: "User", text: withoutDraft(text), id };
  if (kind === "assistant") return { role: "remark", label: "Agent", text, id };
  if (kind === "summary" && !isDigest(text)) {
    return { role: "summary", label: "Earlier summary", text: summaryBody(text), id };
  }
  return user_text ? { role: "spoken", label: "User", text: user_text, id } : undefined;
}

/** The story with each pin in force where it was set. With restoring off, no brief follows to hold them. */
function tellingsWithPins(handoff: Handoff): Telling[] {
  const { story, pins } = handoff;
  const inForce = new Set(pins.map(({ text }) => text));
  return tellingsOf(story, callCount(handoff)).map((telling, index) => {
    const line = story[index]!;
    const own = line.who === "user" && line.pinned?.filter((pin) => inForce.has(pin)) || [];
    if (own.length === 0) return telling;
    return { ...telling, text: [...own.map((pin) => `pin: ${pin}`), telling.text].join("\n").trimEnd() };
  });
}

/**
 * The session's whole story up to the item `end`, with the tool calls of the live history woven in. It comes
 * from the record and not from the last digest, so nothing nests or wears away over many compactions.
 */
export function tellHistory(
  items: readonly Item[],
  { entries, handoff, end }: Sources & { end: number },
): Placed[] {
  const { story } = handoff;
  const tellings = tellingsWithPins(handoff);
  const places = Map.groupBy(story.keys(), (index) => story[index]!.id);
  const answers = story.filter((line) =>
    line.who === "user" && (line.via === "answer" || line.via === "denial")
  );
  const failed = new Set(items.filter(({ is_error }) => is_error).map(({ call_id = "" }) => call_id));
  const backward: Placed[] = [];
  let run: Said[] = [];
  let untold = story.length;
  const tell = (lines: readonly Telling[], item: number): void => {
    const trace = traceOf(run.reverse(), failed);
    run = [];
    if (item >= end) return;
    const [first, ...later] = lines;
    const calls: Telling[] = trace ? [{ role: "trace", label: "Tools", text: trace, id: "" }] : [];
    for (const line of [...first ? [first] : [], ...calls, ...later].reverse()) {
      backward.push({ ...line, item });
    }
  };

  // From the end, as a text such as "Done." stands in the story many times.
  for (const [index, item] of [...items.entries()].reverse()) {
    const entry = entries[index];
    const at = places.get(item.id.replace(/~\d+$/, ""))?.findLast((place) => place < untold);
    const isAnswered = answers.some(({ text }) => item.user_text?.includes(text));
    const own = at === undefined && !isAnswered ? ownTelling(item) : undefined;
    if (entry?.kind === "tool_call" && index < end) run.push(entry);
    else if (own) tell([own], index);
    else if (at !== undefined) tell(tellings.slice(at, untold), index);
    untold = at ?? untold;
  }
  tell([], 0);
  for (const line of tellings.slice(0, untold).reverse()) backward.push({ ...line, item: 0 });
  return backward.reverse();
}
