/** A JSON object of a shape that nobody has vouched for, such as one line of a transcript. */
export type Row = Readonly<Record<string, unknown>>;

const NO_FIELDS: Row = {};
const NO_ELEMENTS: readonly unknown[] = [];

/** Whether a value is a JSON object. */
export function isRow(value: unknown): value is Row {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The value as an object, or an empty one. Rows are too many to pass through a schema. */
export function asRow(value: unknown): Row {
  return isRow(value) ? value : NO_FIELDS;
}

/** The value as a list, or an empty one. */
export function asList(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : NO_ELEMENTS;
}

/** The value as text, or "". */
export function asText(value: unknown): string {
  return typeof value === "string" ? value : "";
}

/** The value as a number small enough to add up, or 0. */
export function asNumber(value: unknown): number {
  return typeof value === "number" && Math.abs(value) <= Number.MAX_SAFE_INTEGER ? value : 0;
}

/** The JSON object in a text, after any byte order mark; undefined if it holds anything else. */
export function parseRow(text: string): Row | undefined {
  try {
    const value: unknown = JSON.parse(text.charCodeAt(0) === 0xfeff ? text.slice(1) : text);
    return isRow(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** The JSON objects on the lines of a log. A torn or damaged line costs only itself. */
export function parseRows(text: string): Row[] {
  return text.split("\n").map(parseRow).filter(isRow);
}

/** The text of a message's content: a string, or a list of blocks with a `text`. */
export function contentText(content: unknown): string {
  if (typeof content === "string") return content;
  return asList(content).map((block) => asText(asRow(block).text)).filter(Boolean).join("\n");
}

/** A value as JSON. What parses may be nested too deep to be written again, and must not cost the whole row. */
export function jsonText(value: unknown): string {
  try {
    return JSON.stringify(value ?? {});
  } catch {
    return "[nested too deep]";
  }
}

/** A copy of an object with only the named keys. */
export function pick(row: Row, keys: readonly string[]): Row {
  return Object.fromEntries(keys.filter((key) => row[key] !== undefined).map((key) => [key, row[key]]));
}
