import { assignmentAt } from "./assignment_at.ts";
import { barOf } from "./bar_of.ts";
import { gradeOf, RANDOM, STRONG } from "./grade.ts";
import { isCode } from "./is_code.ts";
import { labelOf } from "./label_of.ts";
import type { Secret } from "./secret.ts";

/**
 * The values that names give away: in settings, code, markup, headers, queries, connection strings and flags.
 * `ends` are the places, in order, where a telling name may end.
 */
export function assignments(text: string, ends: number[]): Secret[] {
  const found: Secret[] = [];
  let read = 0;
  for (const end of ends) {
    const assignment = end < read ? undefined : assignmentAt(text, end);
    if (!assignment) continue;
    const { name, value } = assignment;
    // Reading a long value again for each name in it would take quadratic time.
    if (value.text.length > 100 && !value.quote) read = value.end;
    const label = labelOf(name);
    if (!label) continue;
    const grade = gradeOf(value.text);
    if (grade < barOf(assignment, label) || grade < RANDOM && isCode(assignment)) continue;
    const sure = label === "password"
      ? grade >= STRONG
      : grade === RANDOM && (label === "token" || assignment.environment);
    found.push({ start: value.start, end: value.end, sure });
  }
  return found;
}
