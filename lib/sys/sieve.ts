import { NEWLINE } from "./chunks.ts";

/** The rows that hold one of some texts, in any case. */
export interface Holding {
  texts: readonly string[];
  /** Whether a row is still needed, given which of the texts it holds. By default it is. */
  needs?(held: boolean[]): boolean;
}

/** The bit in which an ASCII letter's two cases differ, for four bytes at once. */
const CASE_BITS = 0x20202020;

/** Copies bytes with the case bit set in each. Some signs become alike too, which only lets a line more through. */
function folded(
  bytes: Uint8Array,
  into: Int32Array<ArrayBuffer> = new Int32Array(bytes.length + 3 >> 2),
): Buffer {
  const copy = Buffer.from(into.buffer, 0, bytes.length);
  copy.set(bytes);
  const length = bytes.length + 3 >> 2;
  for (let index = 0; index < length; index++) into[index]! |= CASE_BITS;
  return copy;
}

/** How JSON may spell a text: in its usual cases, and with or without escapes. */
function spellingsOf(text: string): string[] {
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  // The lower case of "İ" is two letters, which no upper case joins again.
  const joined = text.replaceAll("i\u0307", "İ");
  return [text, joined, joined.toUpperCase(), joined.charAt(0).toUpperCase() + joined.slice(1)]
    .flatMap((form) => [form, JSON.stringify(form).slice(1, -1)])
    .flatMap((form) => [form, form.replace(/[^ -~]/g, escape)]);
}

let scratch = new Int32Array(0);

function needlesOf(text: string): Buffer[] {
  const forms = spellingsOf(text).map((form) => folded(Buffer.from(form)));
  return forms.filter((one, index) => forms.findIndex((other) => other.equals(one)) === index);
}

/**
 * Sifts chunks of JSON lines without decoding them. For each chunk it gives a function from the start of
 * a line to that of the next one that is needed, or that the chunk does not hold whole.
 */
export function sieveFor({ texts, needs }: Holding): (chunk: Buffer) => (from: number) => number {
  const needles = texts.flatMap((text, index) =>
    needlesOf(text).map((bytes) => ({ bytes, index, next: -1 }))
  );
  return (chunk) => {
    if (scratch.byteLength < chunk.length) scratch = new Int32Array(chunk.length + 3 >> 2);
    const haystack = folded(chunk, scratch);
    for (const needle of needles) needle.next = -1;
    const nextFind = (from: number): number => {
      let nearest = chunk.length;
      for (const needle of needles) {
        if (needle.next < from) needle.next = haystack.indexOf(needle.bytes, from);
        if (needle.next === -1) needle.next = chunk.length;
        nearest = Math.min(nearest, needle.next);
      }
      return nearest;
    };
    const heldBefore = (end: number): boolean[] =>
      texts.map((_, text) => needles.some(({ index, next }) => index === text && next < end));
    return (from) => {
      for (let at = nextFind(from);;) {
        const end = chunk.indexOf(NEWLINE, at);
        if (end === -1 || !needs || needs(heldBefore(end))) return chunk.lastIndexOf(NEWLINE, at) + 1;
        at = nextFind(end + 1);
      }
    };
  };
}
