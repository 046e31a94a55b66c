import { explore, sampleSession, SECOND_SUMMARY } from "./sample.ts";
import type { ScratchHome } from "./scratch_home.ts";
import type { Row } from "./session.ts";

/** What the binary said along the sample session. */
export interface Playback {
  id: string;
  warning: string;
  draft: string;
  summary: string;
  /** The line that tells the user what was restored. */
  notice: string;
  brief: string;
}

interface HookOutput {
  systemMessage?: string;
  hookSpecificOutput?: { additionalContext?: string };
}

const PROMPT = "Store the event ids in Postgres, not in Redis.";

/** Plays Claude Code's part in the sample session, through its second compaction, calling the real hooks. */
export async function playSample(home: ScratchHome, cwd?: string): Promise<Playback> {
  const session = sampleSession(cwd);
  const hook = async (event: string, extra?: Row): Promise<HookOutput> => {
    const input = session.payload(event, session.saveIn(home.path), extra);
    return JSON.parse((await home.run({ args: ["hook", "claude"], input })).stdout || "{}");
  };

  await hook("Stop");
  const { systemMessage: warning } = await hook("UserPromptSubmit", { prompt: PROMPT });
  const draft = (await home.run({ args: ["--session", session.id] })).stdout;

  explore(session.user(PROMPT), 366_000).saveIn(home.path);
  // Its output steers the host's model, which a replay does not have.
  await home.run({
    args: ["hook", "claude"],
    input: session.payload("PreCompact", session.pathIn(home.path)),
  });
  const { systemMessage: notice, hookSpecificOutput } = await hook("SessionStart");
  const brief = hookSpecificOutput?.additionalContext;
  if (!warning || !notice || !brief) throw new Error("a hook was silent where it should have spoken");

  explore(session.compact(SECOND_SUMMARY).hookContext(brief), 90_000).saveIn(home.path);
  return { id: session.id, warning, draft, summary: SECOND_SUMMARY, notice, brief };
}
