/** A value as it stands in a text, without its quotes. */
export interface Value {
  text: string;
  start: number;
  end: number;
  /** The quotation mark, or nothing for a bare value. */
  quote: string;
}

// "a b", b'a', `a`, """a""", and \"a\" as JSON holds it. A quote before a space or a comma closes another string.
const QUOTED =
  /[bruN@]?(?:(?:\\?"){2}(?=\\?"))?(\\{0,3})(["'`“‘])(?![\s,;)\]}]|\+ )((?:(?!\1\2)(?:[^\n“”‘’\\]|\\.)){0,4096})(?:\1\2|[”’])/y;
// Bare, and yet with spaces: `;Password=a b c;`, and the four groups of an app password.
const SPACED = /()((?<=; ?(?:password|pwd)=)[^;\n"'{]{1,64}(?=;)|(?<==)(?:[a-z]{4} ){3}[a-z]{4}\b)/iy;
// Up to a space, a quote, CJK prose or the next field: `;Encrypt=`, `&page=`, `</password>`.
const BARE =
  /(\\{0,3}["']|)((?:(?![;&,] ?[A-Za-z][\w .-]{0,24}=|<\/|\\{1,3}["'`])[^\s"'`\u3000-\u9fff\uff00-\uffef]){1,4096})/y;
const PUNCTUATION = /(?:[.,;:)\]}\\]|\*\*|\/>|\]>){1,8}$/;

/** The quoted or bare value that starts at `index`, less the punctuation of the text around it. */
export function valueAt(text: string, index: number): Value | undefined {
  QUOTED.lastIndex = SPACED.lastIndex = BARE.lastIndex = index;
  const [, escape = "", quote, inner = ""] = QUOTED.exec(text) ?? [];
  if (quote) {
    const end = QUOTED.lastIndex - escape.length - 1;
    return { text: inner, start: end - inner.length, end, quote };
  }
  const [, unclosed = "", word] = SPACED.exec(text) ?? BARE.exec(text) ?? [];
  // A `pin:` on the line after a label is never its value.
  if (!word || /^(?:[,;)\]}]|(?:un)?pin:)/i.test(word)) return undefined;
  const bare = word.includes("...") ? word : word.replace(PUNCTUATION, "");
  const start = index + unclosed.length;
  return { text: bare, start, end: start + bare.length, quote: "" };
}
