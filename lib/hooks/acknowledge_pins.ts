import { applyDirective, type PinOutcome, readDirectives } from "../record/pins.ts";
import { clipEnd } from "../text/clip.ts";
import { idOf } from "../text/id_of.ts";
import { oneLine } from "../text/plain.ts";
import { scrub } from "../text/redact.ts";
import { awaitLag, claim, type EventOf, type HookContext, pinnedFlag, turnDeadline } from "./context.ts";

function quoted(text: string): string {
  return `"${clipEnd(oneLine(text), 120)}"`;
}

function describe(outcome: PinOutcome): string {
  const words = quoted(outcome.text);
  if (outcome.result === "unpinned") return `Unpinned ${words}`;
  if (outcome.result === "pinned") {
    return `Pinned ${words}${outcome.redacted ? ", less a secret, which is never stored." : ""}`;
  }
  const cause = outcome.matches === 0 ? "no pin" : `${outcome.matches} pins`;
  return `Nothing was unpinned: ${words} fits ${cause} (prep-compact status lists them).`;
}

/** The pins as they stood before a prompt, whether or not its row is in the transcript yet. */
async function pinsBefore(prompt: string, { session, settings }: HookContext): Promise<{ text: string }[]> {
  const written = session.host.sessions.storage.extentOf(session.path)?.modified;
  if (!written) return [];
  // More rows may follow the last write for as long as the lag lasts.
  await awaitLag(session, Date.now() - written - session.host.hooks.lagMs);
  const { readSession } = await import("../session/read_session.ts");
  const { pins, story, turn } =
    (await readSession(session, { settings, abridged: true, deadline: turnDeadline() })).handoff;
  const last = story.at(-1);
  const isIn = !turn.acted && last?.who === "user" && last.id === idOf({ kind: "user", text: prompt.trim() });
  return isIn ? [...pins, ...(last.unpinned ?? []).map((text) => ({ text }))] : pins;
}

/** What the user is told of the `pin:` and `unpin:` lines in a prompt, and of lines that look meant as one. */
export async function acknowledgePins(
  { text, occasion }: EventOf<"prompt">,
  context: HookContext,
): Promise<string[]> {
  const { directives, strays: [stray] } = readDirectives(text);
  if (directives.length === 0 && !stray || !claim(context, `pin ${occasion} ${text}`)) return [];
  if (directives.length > 0) pinnedFlag(context.session).set({});
  const pins = directives.some(({ verb }) => verb === "unpin") ? await pinsBefore(text, context) : [];
  const advice = 'Start or end a prompt with a line "pin: your rule" or "unpin: its words".';
  return [
    ...directives.map((directive) => describe(applyDirective(pins, directive))),
    ...stray ? [`Not taken as a pin: ${quoted(scrub(stray))}. ${advice}`] : [],
  ];
}
