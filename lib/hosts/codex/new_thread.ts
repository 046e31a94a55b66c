import { asList, asRow, asText, pick, type Row } from "../../model/json.ts";
import { isBrief } from "../../model/markup.ts";
import { VERSION } from "../../model/version.ts";
import type { Base } from "../host.ts";
import type { Kept } from "../kept.ts";
import { withAppServer } from "./app_server.ts";
import { textMessage } from "./history.ts";
import { continuationMarker } from "./rows.ts";

/** The thread that a new one takes over from. */
export interface OldThread {
  base: Base;
  /** Its latest `turn_context`. */
  context: Row;
  modelProvider?: string;
}

const WRITE_RULES = ["writable_roots", "network_access", "exclude_tmpdir_env_var", "exclude_slash_tmp"];

function nativeItems(kept: readonly Kept[]): Row[] {
  return kept.flatMap((piece): Row[] => {
    if (typeof piece === "string") return [textMessage("user", piece)];
    // The new thread gets a brief of its own.
    const entries = piece.entries.filter(({ text }) => !isBrief(text));
    const native = piece.message.native ?? [];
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

/** Makes a thread that holds a new history, with the old one's directory, model and policies. Returns its id. */
export function startThread(
  kept: readonly Kept[],
  { base, context, modelProvider }: OldThread,
): Promise<string> {
  const sandbox = asRow(context.sandbox_policy);
  const mode = asText(sandbox.type ?? sandbox.mode);
  return withAppServer(VERSION, async (call) => {
    const { thread } = await call("thread/start", {
      cwd: context.cwd,
      model: context.model,
      modelProvider: modelProvider || undefined,
      approvalPolicy: context.approval_policy === "on-failure" ? "on-request" : context.approval_policy,
      approvalsReviewer: context.approvals_reviewer,
      // A policy that `thread/start` cannot name must not turn into a looser one.
      sandbox: mode === "danger-full-access" || mode === "workspace-write" ? mode : "read-only",
      config: {
        ...context.effort !== undefined && { model_reasoning_effort: context.effort },
        ...mode === "workspace-write" && { sandbox_workspace_write: pick(sandbox, WRITE_RULES) },
      },
    });
    const threadId = asText(asRow(thread).id);
    const items = [textMessage("developer", continuationMarker(base)), ...nativeItems(kept)];
    await call("thread/inject_items", { threadId, items });
    return threadId;
  });
}
