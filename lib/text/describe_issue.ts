import * as v from "valibot";

/** A schema's complaint in plain words. */
export function describeIssue(issue: v.BaseIssue<unknown>): string {
  const path = v.getDotPath(issue) ?? "the top level";
  if (issue.expected === "never") return `unknown key "${path}"`;
  if (issue.received === "undefined") return `"${path}" is missing`;
  return `"${path}" ${issue.expected ? `must be ${issue.expected}, not ${issue.received}` : issue.message}`;
}
