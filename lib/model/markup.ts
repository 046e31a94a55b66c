import type { Link } from "./entry.ts";

/** Opens each part of a brief. */
export const BRIEF_TAG = "prep-compact-brief";

/** Wraps a provider's summary in a replaced history. */
export const SUMMARY_TAG = "prep-compact-summary";

/** Whether a text is a brief of ours. */
export function isBrief(text: string): boolean {
  return text.startsWith(`<${BRIEF_TAG}`);
}

/** Whether a text is a summary that our gate installed. */
export function isGateSummary(text: string): boolean {
  return text.startsWith(`<${SUMMARY_TAG}>`);
}

/** A text less the whole briefs and gate's summaries that were pasted or printed into it. */
export function withoutOurs(text: string): string {
  return [BRIEF_TAG, SUMMARY_TAG].reduce(
    (rest, tag) =>
      rest.split(`\n</${tag}>`).map((piece, index, { length }) => {
        if (index === length - 1) return piece;
        const start = piece.lastIndexOf(`<${tag}`);
        return start === -1 ? `${piece}\n</${tag}>` : piece.slice(0, start);
      }).join(""),
    text,
  );
}

/** A hook's text, cut in two where a brief begins after something else. */
export function splitBeforeBrief(text: string): string[] {
  const at = text.indexOf(`\n<${BRIEF_TAG}`);
  return at === -1 ? [text] : [text.slice(0, at), text.slice(at + 1)];
}

/** The line that opens a brief and then its mark, as `markLink` writes it. */
const LINK =
  /^<prep-compact-brief[^>\n]*>\n<prep-compact-continues host="([\w-]+)" session="([^"]*)" end="(\d+)"(?: seal="(\d+)")? path="([^"]*)"\/>\n/;

/** The line by which a new session's first brief names the session that it goes on from. */
export function markLink({ host = "", id, path = "", end = 0, seal }: Link): string {
  const quoted = (text: string): string => text.replace(/["%<>\p{Cc}]/gu, encodeURIComponent);
  const place = `end="${end}"${seal ? ` seal="${seal}"` : ""} path="${quoted(path)}"`;
  return `<prep-compact-continues host="${host}" session="${quoted(id)}" ${place}/>`;
}

/** The link in a brief. It counts only in a text that a hook or the host has written. */
export function linkIn(text: string): Link | undefined {
  const [, host, id = "", end, seal, path = ""] = LINK.exec(text) ?? [];
  const unquoted = (text: string): string =>
    text.replace(/(?:%[0-7][\dA-F]|%C2%[89][\dA-F])+/g, decodeURIComponent);
  const place = { path: unquoted(path), end: Number(end), ...seal && { seal: Number(seal) } };
  return host ? { host, id: unquoted(id), ...place, fresh: true } : undefined;
}

/** The name of our own skill. */
export const SKILL_NAME = "prep-compact";

const SKILL_TAG = "prep-compact-skill";

/** The name of the skill whose text a replacement carried on in this one. */
export function carriedSkill(text: string): string | undefined {
  return text.startsWith(`<${SKILL_TAG} `) ? /name="([^"]*)"/.exec(text)?.[1] : undefined;
}

/** A skill's text as a replacement carries it on. */
export function markSkill(name: string, text: string): string {
  const note =
    "This skill was invoked earlier in the session. Its guidelines still apply; do not run it again.";
  return carriedSkill(text)
    ? text
    : `<${SKILL_TAG} name="${name.replaceAll('"', "")}">\n${note}\n\n${text}\n</${SKILL_TAG}>`;
}
