import { asList, asRow, asText, pick, type Row } from "../../model/json.ts";
import { isBrief } from "../../model/markup.ts";
import { VERSION } from "../../model/version.ts";
import { readRows } from "../../sys/read_rows.ts";
import type { Kept } from "../kept.ts";
import type { Launch, Launcher, Origin } from "../launcher.ts";
import { type Call, withAppServer } from "./app_server.ts";
import { textMessage } from "./items.ts";
import { continuationMarker } from "./rows.ts";
import { metaOf, rolloutId } from "./sessions.ts";

const WRITE_RULES = ["writable_roots", "network_access", "exclude_tmpdir_env_var", "exclude_slash_tmp"];

function nativeItems(kept: readonly Kept[]): Row[] {
  return kept.flatMap((piece): Row[] => {
    if (typeof piece === "string") return [textMessage("user", piece)];
    // The new thread gets a brief of its own.
    const entries = piece.entries.filter(({ text }) => !isBrief(text));
    const native = piece.message.native.map(({ payload }) => asRow(payload));
    if (piece.whole && entries.length === piece.entries.length) return native;
    const item = native.at(-1) ?? {};
    const role = item.role === "assistant" || item.role === "developer" ? item.role : "user";
    const images = entries.some(({ hiddenTokens }) => hiddenTokens)
      ? asList(item.content).filter((block) => asRow(block).image_url)
      : [];
    const texts = entries.map(({ text }) => textMessage(role, text));
    return images.length > 0 ? [...texts, { type: "message", role, content: images }] : texts;
  });
}

/** The model and the policies of a thread's latest turn, as `thread/start` takes them. */
async function settingsOf(rollouts: readonly string[]): Promise<Row> {
  let context: Row | undefined;
  for (const path of rollouts) {
    await readRows(path, {
      wanted: (line) => line.includes('"turn_context"'),
      onRow: (row) => void (context = row.type === "turn_context" ? asRow(row.payload) : context),
    });
    if (context) break;
  }
  context ??= {};
  const sandbox = asRow(context.sandbox_policy);
  const mode = asText(sandbox.type ?? sandbox.mode);
  return {
    model: context.model,
    modelProvider: rollouts[0] && (await metaOf(rollouts[0])).model_provider,
    approvalPolicy: context.approval_policy === "on-failure" ? "on-request" : context.approval_policy,
    approvalsReviewer: context.approvals_reviewer,
    // A policy that `thread/start` cannot name must not turn into a looser one.
    sandbox: mode === "danger-full-access" || mode === "workspace-write" ? mode : "read-only",
    config: {
      ...context.effort !== undefined && { model_reasoning_effort: context.effort },
      ...mode === "workspace-write" && { sandbox_workspace_write: pick(sandbox, WRITE_RULES) },
    },
  };
}

/** What is left of a thread's goal. It belongs to its thread, so a new one would have none. */
async function goalOf(call: Call, threadId: string): Promise<Row | undefined> {
  // Without the feature, or for a rollout that this Codex does not know, there is no goal to carry.
  const { goal } = await call("thread/goal/get", { threadId }).catch((): Row => ({}));
  const { objective, status, tokenBudget, tokensUsed } = asRow(goal);
  if (!objective || status === "complete") return undefined;
  const left = typeof tokenBudget === "number"
    ? Math.max(1, tokenBudget - Number(tokensUsed ?? 0))
    : undefined;
  return { objective, status, tokenBudget: left };
}

/** Makes a thread in its origin's directory. From a thread of Codex's it also takes the model, policies and goal. */
async function startThread(
  { link, directory, transcripts }: Origin,
  itemsFor: (id: string) => Promise<Row[]>,
): Promise<Launch> {
  const isOwn = link.host === "codex";
  const settings = isOwn ? await settingsOf(transcripts) : {};
  const { threadId, goal } = await withAppServer(VERSION, async (call) => {
    const threadId = asText(asRow((await call("thread/start", { cwd: directory, ...settings })).thread).id);
    await call("thread/inject_items", { threadId, items: await itemsFor(threadId) });
    return { threadId, goal: isOwn && await goalOf(call, link.id) };
  });
  // A server that holds the thread would start to work on the goal at once.
  if (goal) await withAppServer(VERSION, (call) => call("thread/goal/set", { threadId, ...goal }));
  return { id: threadId, command: ["codex", "resume", threadId] };
}

/** Starts threads through Codex's app-server, which checks the items and writes its own files. */
export const launcher: Launcher = {
  program: "codex",
  withRecord: (origin, { brief }) =>
    startThread(origin, async (id) => [textMessage("developer", await brief(id))]),
  withHistory(kept, origin) {
    const { id, path, end } = origin.link;
    const marker = textMessage("developer", continuationMarker(rolloutId(path, id), end));
    return startThread(origin, () => Promise.resolve([marker, ...nativeItems(kept)]));
  },
};
