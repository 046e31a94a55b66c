import { isWordy } from "./grade.ts";
import { matches } from "./matches.ts";
import type { Secret } from "./secret.ts";

// `-----BEGIN EC PRIVATE KEY-----`, PuTTY's `Private-Lines: 14`, or a run of base64
const PIECE = /-{4,5} ?(?<edge>BEGIN|END) [A-Z\d ]{1,40}-{4,5}|Private-Lines: \d+|[A-Za-z\d+/]{2,}={0,2}/g;
const LINE_END = /[\\ ]{0,8}(?:\r?\n|$|["'`<]|-{4}|…|\.{3})/y;
// Room for what a log or `grep` puts before each line, and for an encrypted key's headers.
const WIDEST_GAP = 400;

/** Whether a run is a line of a key, or the short line that follows its last full one. */
function isKeyLine(text: string, { run, previous }: { run: RegExpExecArray; previous?: Secret }): boolean {
  const [value] = run;
  // A key may spell words by chance, but not in its first bytes or for a whole line, as a path does.
  if (value.length >= 16) {
    return /[A-Z]/.test(value) && (!isWordy(value) || /^\+?(?:MI|[^/]{60})/.test(value));
  }
  if (!previous || /^(?:[A-Z]?[a-z]+|\d+)$/.test(value)) return false;
  LINE_END.lastIndex = run.index + value.length;
  return LINE_END.test(text) && text.slice(previous.end, run.index).split("\n").length <= 3;
}

/**
 * Private keys, also when either end is cut off. Only armour and base64 are taken, so whatever a diff, a log
 * or a string literal has put between the lines does not matter, and stays.
 */
export function keyBlocks(text: string): Secret[] {
  if (!text.includes("PRIVATE KEY") && !text.includes("Private-Lines")) return [];
  const found: Secret[][] = [];
  let block: Secret[] = [];
  let isPrivate = false;
  let hasLines = false;
  const close = () => {
    if (isPrivate && hasLines) found.push(block);
    [block, isPrivate, hasLines] = [[], false, false];
  };
  for (const run of matches(PIECE, text)) {
    const piece = { start: run.index, end: run.index + run[0].length, sure: true };
    if (piece.start - (block.at(-1)?.end ?? piece.start) > WIDEST_GAP) close();
    const previous = block.at(-1);
    const edge = run[0].startsWith("Private-") ? "BEGIN" : run.groups?.edge;
    if (edge === "BEGIN") close();
    if (edge) isPrivate ||= /PRIVATE KEY|Private-/.test(run[0]);
    else if (isKeyLine(text, { run, previous: hasLines ? previous : undefined })) hasLines = true;
    else continue;
    if (previous && edge !== "BEGIN" && /^[\s+=-]*$/.test(text.slice(previous.end, piece.start))) {
      previous.end = piece.end;
    } else block.push(piece);
    if (edge === "END") close();
  }
  close();
  return found.flat();
}
