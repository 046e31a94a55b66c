import type { Command, Effect, Fact } from "../model/entry.ts";
import type { Deeds } from "../shell/deeds.ts";
import { clipEnd } from "../text/clip.ts";
import { oneLine } from "../text/plain.ts";
import { scrubWithin } from "../text/redact.ts";

const CHANGES = new Set(
  ("add append apply approve archive assign attach book cancel close comment complete create delete deploy destroy disable " +
    "dismiss drop edit enable forward import insert invite label link merge modify move notify patch pay post publish purge " +
    "push put refund reject release remove rename reopen reply reset restart revoke rollback save schedule send set share " +
    "submit transfer transition trigger unassign update upload upsert write").split(" "),
);
const READS = new Set(
  "check count describe download fetch find get list load lookup query read resolve retrieve search show view"
    .split(" "),
);
const WRITING_STATEMENT = /^\s*(?:insert|update|delete|create|alter|drop|truncate)\s/i;
const SHOWN_ARGUMENTS = 4;

function short(text: string, length: number): string {
  return clipEnd(oneLine(scrubWithin(text, 4 * length)), length);
}

/** What a command did outside the working tree: what its output shows, completed by what the host says. */
export function effectsOf({ effects: reported = [] }: Command, { effects, places }: Deeds): string[] {
  const all: Effect[] = [...effects];
  for (const effect of places.some(({ removed }) => removed) ? [] : reported) {
    const shown = all.filter(({ kind }) => kind === effect.kind);
    const unnamed = shown.findLast(({ key }) => !key);
    if (shown.length === 0) all.push(effect);
    else if (unnamed && effect.key) {
      all[all.indexOf(unnamed)] = { ...unnamed, text: `${unnamed.text} (${effect.key})` };
    }
  }
  return all.map(({ text }) => short(text, 300));
}

/** A call of an outside service as an effect, if the first verb in its tool's name is one that changes something. */
export function effectOfCall(
  { tool, input, output, readOnly }: Extract<Fact, { kind: "service_call" }>,
): string | undefined {
  const words = (tool.split("__").at(-1) ?? "").replace(/(?<=[a-z])[A-Z]/g, " $&").toLowerCase().split(
    /[^a-z]+/,
  );
  const verb = words.find((word) => CHANGES.has(word) || READS.has(word)) ?? "";
  const writes = [input.sql, input.query].some((text) =>
    typeof text === "string" && WRITING_STATEMENT.test(text)
  );
  if (readOnly || !CHANGES.has(verb) && !writes) return undefined;
  const named = Object.entries(input).filter(([, value]) =>
    value !== null && [value].flat().every((part) => typeof part !== "object")
  )
    .map(([name, value]) => `${name}: ${value}`).sort((a, b) => +(a.length > 200) - +(b.length > 200)).slice(
      0,
      SHOWN_ARGUMENTS,
    )
    .map((argument) => short(argument, 110));
  // What was made is most often known by an address or an id, far into a long answer.
  const made = output.length > 160
    ? /https?:\/\/[^\s"'\\<>)]+/.exec(/"(?:html_|web_?)?url":\s*"[^"]+"/i.exec(output)?.[0] ?? "")?.[0]
    : undefined;
  const answer = short(made ?? output, 160);
  return `called ${short(tool, 100)}${named.length > 0 ? ` (${named.join(", ")})` : ""}${
    answer && `, which answered: ${answer}`
  }`;
}
