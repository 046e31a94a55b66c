import type { Row } from "../model/json.ts";

/** The plain arguments of a call that are short enough to name it. */
export function shortArguments(input: Row): Row {
  const isShort = (value: unknown): boolean => typeof value !== "object" && String(value).length <= 200;
  return Object.fromEntries(Object.entries(input).filter(([, value]) => isShort(value)).slice(0, 8));
}
