function splitsCharacter(text: string, index: number): boolean {
  return (text.charCodeAt(index) & 0xfc00) === 0xdc00;
}

/** At most the first `length` UTF-16 units, never half a character. */
export function head(text: string, length: number): string {
  return text.slice(0, Math.max(0, splitsCharacter(text, length) ? length - 1 : length));
}

/** At most the last `length` UTF-16 units, never half a character. */
export function tail(text: string, length: number): string {
  const start = Math.max(0, text.length - length);
  return text.slice(splitsCharacter(text, start) ? start + 1 : start);
}

/** The text within `length`, cut at a word if one ends nearby, and marked with an ellipsis. */
export function clipEnd(text: string, length: number): string {
  if (text.length <= length) return text;
  const kept = head(text, length - 1);
  const space = kept.lastIndexOf(" ");
  return `${space > length * 0.7 ? kept.slice(0, space) : kept}…`;
}

const MARK_ROOM = 40;

/** The text within `length`, with its middle replaced by a mark that counts what is missing. */
export function clipMiddle(text: string, length: number): string {
  if (text.length <= length) return text;
  const half = Math.max(0, Math.floor((length - MARK_ROOM) / 2));
  const start = head(text, half);
  const end = tail(text, half);
  return `${start} [… ${text.length - start.length - end.length} characters clipped …] ${end}`;
}
