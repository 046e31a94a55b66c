// deno-lint-ignore-file no-control-regex
const CONTROL = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufeff]/;
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufeff]/g;
const ESCAPES = /\x1b(?:\[[0-?]{0,32}[ -/]{0,4}[@-~]|\][^\x07\x1b\n]{0,512}(?:\x07|\x1b\\))/g;
/** An opening bracket in any of its widths, with all up to the next bracket. */
const TAG = /[<\uff1c\ufe64](?=([^<>\uff1c\ufe64]*))/g;
const UNSEEN = /[\s/\\\p{Default_Ignorable_Code_Point}\p{C}\p{M}\p{Pd}\u2212\u2800]/gu;

/** The text without terminal escapes, control characters or direction overrides, with `\n` line ends. */
export function plain(text: string): string {
  if (!CONTROL.test(text)) return text;
  return text.replace(ESCAPES, "").replace(/\r\n?|[\u2028\u2029]/g, "\n").replace(CONTROLS, "");
}

/** Plain text on a single line. */
export function oneLine(text: string): string {
  return plain(text).replace(/\s+/g, " ").trim();
}

/** Text that can neither open nor close our markup, or the tag that a host wraps it in, however it is spaced. */
export function inert(text: string): string {
  return text.replace(
    TAG,
    (bracket, name: string) =>
      /^(?:prepcompact|systemreminder)/i.test(name.normalize("NFKD").replace(UNSEEN, "")) ? "‹" : bracket,
  );
}

/** A list entry. Later lines are indented, so that quoted text cannot pass for a heading or an entry. */
export function bullet(text: string): string {
  return `- ${inert(text).replaceAll("\n", "\n  ")}`;
}

/** One word for a POSIX shell. */
export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}
