import { clipEnd } from "../text/clip.ts";
import { sentencesOf } from "../text/passages.ts";

/** A sentence or two, a list item, a heading or a piece of code: the least that is kept or cut. */
export interface Unit {
  /** With the space or line break after it. */
  text: string;
  /** A `heading` is anything that only introduces what follows. */
  form: "sentence" | "item" | "heading" | "code";
  /** The unit without which it could be misread: its heading, its item's opening, or what "this" refers to. */
  needs?: Unit;
}

const ITEM = /^\s*(?:[-*•+] |\d{1,2}[.)] |\(?[A-Ea-e]\) |\**Option \w+\b|\|)/;
const HEADING = /^(?:#{1,6} |\*\*[^*]{1,80}\*\*:?\s*$)/;
const EMPHASIS = /(?<![\w/*])\*\*(?=[^\s*/.])|(?<=[^\s*/])\*\*(?![\w/*])/g;
/** A line for the host's screen, such as `::git-push{cwd="/shop"}`. One with a body, as a review's comment has, says something. */
const DIRECTIVE = /^::[\w-]+\{(?!.*\bbody=).*\}$/gm;
const LEANS_BACK =
  /^(?:this|that|these|those|it|its|they|both|so|but|however|otherwise|instead|neither|which)\b/i;
const LONGEST_CODE = 240;
const LONGEST_LEAD = 100;
/** Short items and sentences go together up to this length: alone, they say too little for the gaps around them. */
const RUN = 240;

/** Markdown less what only decorates it. */
function tidy(text: string, directory: string | null): string {
  const local = directory && directory.length > 1 ? text.replaceAll(`${directory}/`, "") : text;
  return local.replace(/^[ \t]*(?:[|:-][ |:-]{2,}|[─═━*_]{3,})\n/gm, "").replace(DIRECTIVE, "")
    .replace(
      /\[([^\]\n]{1,200})\]\((?!https?:)([^)\s]{1,300})\)/g,
      (_, name: string, path: string) =>
        path.includes(name.replace(/`|:\d.*/g, "")) ? path : `${name} (${path})`,
    )
    .replace(/(?<=\S) {2,}/g, " ").replace(/\n\s*\n/g, "\n");
}

/** A line's sentences, with short ones joined. */
function piecesOf(line: string): string[] {
  const pieces: string[] = [];
  for (const sentence of line.length > RUN ? sentencesOf(line) : [line]) {
    pieces.push(
      (pieces.at(-1)?.length ?? Infinity) + sentence.length <= RUN ? pieces.pop() + sentence : sentence,
    );
  }
  return pieces;
}

/** Cuts the agent's words into units. Paths in `directory` are made relative. */
export function unitsOf(text: string, directory: string | null): Unit[] {
  const units: Unit[] = [];
  let heading: Unit | undefined;
  /** What introduces the list or the table in hand. */
  let lead: Unit | undefined;
  /** The openings of the list items around the line in hand, outermost first. */
  let items: { unit: Unit; indent: number }[] = [];
  let fenced = false;
  for (const raw of tidy(text, directory).split(/(?<=\n)/)) {
    const previous = units.at(-1);
    const indent = raw.search(/\S/);
    const line = fenced ? raw : raw.replace(/^#{1,6} (.*?):?(\s*)$/, "$1:$2").replace(EMPHASIS, "");
    if (/^\s*(?:```|~~~)/.test(raw)) fenced = !fenced;
    else if (fenced) {
      if (previous?.form === "code" && previous.text.length + line.length <= LONGEST_CODE) {
        previous.text += line;
      } else {units.push({
          text: line.length > 600 ? `${clipEnd(line, 600)}\n` : line,
          form: "code",
          needs: previous,
        });}
    } else if (HEADING.test(raw) && line.length <= 2 * LONGEST_LEAD) {
      units.push(heading = { text: line, form: "heading" });
      [lead, items] = [undefined, []];
    } else {
      const isItem = ITEM.test(raw);
      if (isItem || indent === 0) items = items.filter((item) => item.indent < indent);
      const parent = items.at(-1)?.unit ?? (isItem ? lead : undefined) ?? heading;
      if (
        isItem && previous?.form === "item" && previous.text.length + line.length <= RUN &&
        (indent > 0 || previous.needs === parent)
      ) {
        previous.text += line;
        items.push({ unit: previous, indent });
        continue;
      }
      for (const [index, text] of piecesOf(line).entries()) {
        const needs = LEANS_BACK.test(text.trimStart())
          ? units.at(-1)
          : index > 0 && isItem
          ? items.at(-1)?.unit
          : parent;
        const heads = isItem && line.startsWith("|") && !previous?.text.startsWith("|");
        const introduces = heads || !isItem && /:\s*$/.test(text);
        const form = introduces && text.length <= LONGEST_LEAD
          ? "heading"
          : isItem && index === 0
          ? "item"
          : "sentence";
        const unit: Unit = { text, form, needs };
        units.push(unit);
        if (isItem && index === 0) items.push({ unit, indent });
        if (heads || !isItem && indent === 0) lead = introduces ? unit : undefined;
      }
    }
  }
  // With nothing under it, as before a tool call, it is all that was said.
  const last = units.at(-1);
  if (last?.form === "heading") last.form = "sentence";
  return units;
}
