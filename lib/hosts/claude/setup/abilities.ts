import type { Note } from "../../../wiring/note.ts";
import { isBefore, unknownVersion, type Version } from "../../../wiring/read_version.ts";

/** The first version with each thing that we use. `tested` is the oldest that the real-host tests run. */
export const SINCE = { tested: "2.1.100", blocking: "2.1.105", args: "2.1.139", mod: "2.1.287" };

const UPDATE = "update Claude Code";

/** What works on a version of Claude Code. */
export function abilitiesOf(version: Version, { hasProvider }: { hasProvider: boolean }): Note[] {
  const reach: Note[] = hasProvider
    ? [{ level: "ok", message: "the provider replaces every compaction: manual, automatic and mid-turn" }]
    : [];
  if (version.number === undefined) return [unknownVersion(version.unknown, SINCE.mod), ...reach];
  const on = `version ${version.number}`;
  if (isBefore(version, SINCE.tested)) {
    return [{ level: "warning", message: `${on}: nothing is tested before ${SINCE.tested}`, fix: UPDATE }];
  }
  if (!isBefore(version, SINCE.mod)) {
    return [{ level: "ok", message: `${on}: restoring, steering and providers work` }, ...reach];
  }
  const limit = isBefore(version, SINCE.blocking)
    ? `a provider can neither stop a compaction, even with fail-closed (needs ${SINCE.blocking}), nor replace it`
    : "a provider can accept or reject a compaction, but not replace it";
  const message = `${on}: restoring and steering work; ${limit} (needs ${SINCE.mod})`;
  return [hasProvider ? { level: "warning", message, fix: UPDATE } : { level: "ok", message }];
}
