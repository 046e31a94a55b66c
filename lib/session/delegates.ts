import { Recorder } from "../record/recorder.ts";
import type { Progress } from "../store/progress.ts";
import { logFault } from "../store/trace.ts";
import type { Session } from "./locate.ts";
import { readEntries, segmentAt } from "./read_entries.ts";

/**
 * Adds what subagents changed and did, from their own transcripts: those that have ended, or those that
 * are `running`. One that has ended stays due until it is read whole. Returns how many there was no time for.
 */
export async function readDelegates(
  session: Session,
  { handoff, cursor }: Pick<Progress, "handoff" | "cursor">,
  { deadline = Infinity, running }: { deadline?: number; running: boolean },
): Promise<number> {
  const recorder = new Recorder(handoff, cursor.memo);
  const { delegates } = recorder.memo;
  const due = delegates.filter(({ step }) => (step === undefined) === running)
    .sort((a, b) => (a.step ?? 0) - (b.step ?? 0));
  for (const [index, delegate] of due.entries()) {
    const { host, path: from } = segmentAt({ ...session, bases: cursor.bases }, delegate.at ?? cursor.offset);
    for (const path of await host.sessions.delegates(delegate.key, from || session.path)) {
      const read = await readEntries({ host, id: delegate.key, path }, {
        shouldStop: () => Date.now() > deadline,
        onEntry(entry) {
          recorder.applyDelegated(entry, delegate.step ?? handoff.steps + 1);
        },
        // A subagent's damaged transcript costs its own files, not its parent's record.
      }).catch((error) =>
        logFault(error, { during: "reading a subagent's transcript", session: session.key })
      );
      if (read && !read.done) return due.length - index;
    }
    if (!running) delegates.splice(delegates.indexOf(delegate), 1);
  }
  return 0;
}
