import { gradeOf, isUnmistakable } from "./grade.ts";
import type { Secret } from "./secret.ts";
import { valueAt } from "./value_at.ts";

/** The arguments that start at `starts`, which are in order, if their grade is at least `bar`. */
export function secretsAt(text: string, { starts, bar }: { starts: number[]; bar: number }): Secret[] {
  let read = 0;
  return starts.flatMap((start) => {
    const value = start < read ? undefined : valueAt(text, start);
    if (!value) return [];
    read = value.end;
    if (value.text.startsWith("-") || gradeOf(value.text) < bar) return [];
    return [{ start: value.start, end: value.end, sure: isUnmistakable(value.text) }];
  });
}
