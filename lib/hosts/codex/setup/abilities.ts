import type { Note } from "../../../wiring/note.ts";
import { isBefore, unknownVersion, type Version } from "../../../wiring/read_version.ts";

/**
 * `restoring` is the first version that fires SessionStart after a compaction. From `whole` on it does so
 * in mid-turn too, and knows `additionalContextLimit`.
 */
export const SINCE = { restoring: "0.133.0", whole: "0.145.0" };

const REACH =
  "the provider replaces the history when you run `prep-compact compact`, in a new thread. It can only accept " +
  "or reject Codex's own compactions, unless features.token_budget is on";

function restoringOn(version: Version): Note {
  if (version.number === undefined) return unknownVersion(version.unknown, SINCE.whole);
  const [on, fix] = [`version ${version.number}`, `update Codex to ${SINCE.whole} or later`];
  if (isBefore(version, SINCE.restoring)) {
    return {
      level: "error",
      message: `${on} cannot restore: it runs no hook that could after a compaction`,
      fix,
    };
  }
  if (!isBefore(version, SINCE.whole)) return { level: "ok", message: `${on}: restoring and providers work` };
  const message =
    `${on} restores a turn late after a compaction in mid-turn, and cuts a brief over 10,000 bytes`;
  return { level: "warning", message, fix };
}

/** What works on a version of Codex. */
export function abilitiesOf(version: Version, { hasProvider }: { hasProvider: boolean }): Note[] {
  const restoring = restoringOn(version);
  return hasProvider && restoring.level !== "error"
    ? [restoring, { level: "ok", message: REACH }]
    : [restoring];
}
