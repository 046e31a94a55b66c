import type { Entry, Relay } from "../../model/entry.ts";
import { asList, asRow, asText, type Row } from "../../model/json.ts";
import { SKILL_NAME } from "../../model/markup.ts";
import { IMAGE_TOKENS } from "../../text/measure.ts";
import { absolute } from "../../text/paths.ts";
import { tagged } from "../../text/tagged.ts";
import { reportIn } from "./tools.ts";

/** Stands between the user's words and the skill's text in our own command. */
export const OWN_SKILL = "\n\n<prep-compact-skill>\n";

/** `<task id="ses_3f2a" state="completed">`: version 1's notice that a background agent has ended */
const TASK_NOTICE = /^<task id="(\w+)" state="(?:completed|error)">/;
const APPROVED_PLAN = /^The plan at (.+) has been approved, you can now edit files/;

/** A prompt as it was typed. `opencode run` puts one that has a space in quotation marks. */
export function unquoted(prompt: string): string {
  const inner = prompt.trim().slice(1, -1);
  const isQuoted = prompt.trim() === `"${inner}"` && inner.includes(" ") && !/(?<!\\)"/.test(inner);
  return isQuoted ? inner.replaceAll('\\"', '"') : prompt;
}

function attachmentEntries({ mime, source }: Row, cwd: string): Entry[] {
  const { uri, path: named } = asRow(source);
  const local = /^file:\/\/(?:\/(?=\w:))?([^?#]+)/.exec(asText(uri))?.[1];
  const path =
    local?.replace(/(?:%[0-9A-F]{2})+/gi, (bytes) => new URLSearchParams(`x=${bytes}`).get("x") ?? "") ??
      (asText(named) && absolute(asText(named), cwd));
  if (!asText(mime).startsWith("image/")) {
    return path && mime !== "application/x-directory" ? [{ kind: "file", path, action: "read" }] : [];
  }
  return [
    { kind: "context", text: "[image]", hiddenTokens: IMAGE_TOKENS },
    ...path ? [{ kind: "image", path } as const] : [],
  ];
}

/** What a message that the host or a plugin wrote says and shows. */
export function noticeEntries(notice: Row): Entry[] {
  const text = asText(notice.text);
  const { source, shellID, childID, exit, opencodeComment } = asRow(notice.metadata);
  // The desktop app passes on in a text of its own what the user wrote beside a line of code.
  const { comment, path: file } = asRow(opencodeComment);
  if (comment) return [{ kind: "user", text: `On ${asText(file)}: ${asText(comment)}`, via: "prompt" }];
  if (source === "goal" && text.startsWith("A goal is now active")) {
    const words = tagged(text, "untrusted_objective").replaceAll("&lt;", "<").replaceAll("&gt;", ">");
    return [{ kind: "user", text: words.replaceAll("&amp;", "&"), via: "command", context: "/goal" }];
  }
  const agent = asText(childID) || TASK_NOTICE.exec(text)?.[1];
  const relay: Relay | undefined = agent ? { role: "report", from: agent, text: reportIn(text) } : undefined;
  const [ended, path] = [agent ?? asText(shellID), APPROVED_PLAN.exec(text)?.[1]];
  const entries: Entry[] = [{ kind: "context", text, relay, ...source === SKILL_NAME && { hook: true } }];
  if (ended) {
    entries.push({ kind: "work_ended", id: ended, exitCode: typeof exit === "number" ? exit : undefined });
  }
  if (path) entries.push({ kind: "plan", change: "approved", text: path, path });
  return entries;
}

function wordEntries({ text: raw, command, skills, metadata }: Row, via: "prompt" | "mid_turn"): Entry[] {
  const text = unquoted(asText(raw)).trim();
  if (asRow(metadata).source === "goal") return noticeEntries({ text, metadata });
  if (text.startsWith(`/${SKILL_NAME}`) && text.includes(OWN_SKILL)) {
    const at = text.indexOf(OWN_SKILL);
    return [{ kind: "user", text: text.slice(0, at).trim(), via: "prompt" }, {
      kind: "context",
      text: text.slice(at),
    }];
  }
  const invoked = asList(skills).map(asRow);
  const name = asText(command ?? invoked[0]?.name);
  const context = `/${name}`;
  const typed: Entry[] = name
    ? [{ kind: "user", text: text || context, via: "command", context }]
    : text
    ? [{ kind: "user", text, via }]
    : [];
  return [
    ...typed,
    ...invoked.map(({ name, text }): Entry => ({ kind: "context", text: asText(text), skill: asText(name) })),
  ];
}

/** The user's own words in a message, then all that came with them. */
export function typedEntries(
  message: Row,
  { via, cwd }: { via: "prompt" | "mid_turn"; cwd: string },
): Entry[] {
  return [
    ...wordEntries(message, via),
    ...asList(message.files).flatMap((file) => attachmentEntries(asRow(file), cwd)),
    ...asList(message.additions).flatMap((addition) => noticeEntries(asRow(addition))),
  ];
}
