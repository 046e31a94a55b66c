import type { Entry } from "../../model/entry.ts";
import { SKILL_NAME } from "../../model/markup.ts";

/** `<skill name="deploy" location="/x/SKILL.md">`, into which pi expands `/skill:deploy` */
const SKILL = /^<skill name="([^"\n]+)" location="[^"\n]+">\n/;
/** `<file name="/shop/notes.md">`, into which it expands an argument `@notes.md`. The path is absolute. */
const FILE = /^<file name="((?:[/\\]|\w:)[^"\n]+)">/;
/** The end of such a file, where another follows */
const NEXT_FILE = /<\/file>\n<file name="(?:[/\\]|\w:)[^"\n]+">/;
/** `/tmp/pi-clipboard-3f2a.png`, which the editor puts in for a pasted image */
const PASTED_IMAGE = /pi-clipboard-[\w-]+\.\w+$/;

/** The user's own words in a message, then what pi has put before them. */
export function typedEntries(message: string, via: "prompt" | "mid_turn"): Entry[] {
  const skill = SKILL.exec(message)?.[1];
  const end = skill ? message.search(/\n<\/skill>(?:\n\n|\n?$)/) : -1;
  if (skill && end !== -1) {
    const [context, split] = [
      skill === SKILL_NAME ? `/${skill}` : `/skill:${skill}`,
      end + "\n</skill>".length,
    ];
    return [
      { kind: "user", text: message.slice(split).trim() || context, via: "command", context },
      { kind: "context", text: message.slice(0, split), skill },
    ];
  }

  const added: Entry[] = [];
  let text = message;
  for (let path = FILE.exec(text)?.[1]; path && text.includes("</file>"); path = FILE.exec(text)?.[1]) {
    // A file may hold that tag itself.
    const split = (NEXT_FILE.exec(text)?.index ?? text.lastIndexOf("</file>")) + "</file>".length;
    const isImage = /\.(?:png|jpe?g|gif|webp)$/i.test(path);
    added.push(
      { kind: "context", text: text.slice(0, split) },
      isImage ? { kind: "image", path } : { kind: "file", path, action: "read" },
    );
    text = text.slice(split).trimStart();
  }
  for (const path of text.includes("pi-clipboard-") ? text.split(/\s/) : []) {
    if (PASTED_IMAGE.test(path.slice(-100))) added.push({ kind: "image", path });
  }
  return text.trim() ? [{ kind: "user", text: text.trim(), via }, ...added] : added;
}
