import { oneLine } from "../text/plain.ts";
import { isKnown } from "./step.ts";

const LONGEST = 200;

/** A subject or title in quotes after a space, cut between words if it is long. Empty if it is not known. */
export function quoted(title: string | undefined): string {
  if (!isKnown(title)) return "";
  const line = oneLine(title);
  return ` "${line.length > LONGEST ? `${line.slice(0, line.lastIndexOf(" ", LONGEST) + 1)}…` : line}"`;
}
