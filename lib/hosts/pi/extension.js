// Written by `prep-compact install`. It passes pi's events to the binary, and the answers back.
import { hooksOf } from "../ask_binary.js";

const { ask, rule, briefAfter } = hooksOf("pi", { terminal: `${process.pid}` });
const show = ({ ui }, text) => text && ui.notify(text, "info");
const on = ({ sessionManager }, rest) => ({
  session_id: sessionManager.getSessionId(),
  transcript_path: sessionManager.getSessionFile(),
  ...rest,
});

export default function (pi) {
  pi.on("input", async ({ text: prompt, streamingBehavior: deliverAs = "nextTurn" }, ctx) => {
    const { context: content, notice } = await ask("UserPromptSubmit", on(ctx, { prompt }));
    if (content) pi.sendMessage({ customType: "prep-compact", content, display: false }, { deliverAs });
    show(ctx, notice);
  });

  pi.on("agent_settled", async (_, ctx) => {
    await ask("Stop", on(ctx, { window: ctx.model?.contextWindow }));
  });

  pi.on("session_shutdown", async ({ reason }, ctx) => {
    if (reason === "new") await ask("SessionEnd", on(ctx));
  });

  pi.on("session_start", async ({ reason }, ctx) => {
    if (reason === "new") show(ctx, (await ask("SessionStart", on(ctx))).notice);
  });

  pi.on("session_before_compact", async ({ reason, customInstructions, preparation }, ctx) => {
    const { tokensBefore, messagesToSummarize, turnPrefixMessages } = preparation;
    const payload = on(ctx, { trigger: reason, instructions: customInstructions });
    const { replacement, refusal, steering } = await rule(payload);
    if (replacement) return { compaction: { ...replacement, tokensBefore } };
    // A turn that is cut in two gets a summary of its own, and the next step follows from that one.
    const latest = turnPrefixMessages.length > 0 ? turnPrefixMessages : messagesToSummarize;
    if (steering) latest.push({ role: "user", content: steering, timestamp: Date.now() });
    show(ctx, refusal);
    if (refusal) return { cancel: true };
  });

  pi.on("context", async ({ messages }, ctx) => {
    const at = messages.findIndex(({ role }) => role === "compactionSummary");
    if (at === -1) return;
    const { timestamp } = messages[at];
    const { context: content, notice } = await briefAfter(timestamp, on(ctx));
    show(ctx, notice);
    if (content) return { messages: messages.toSpliced(at + 1, 0, { role: "user", content, timestamp }) };
  });
}
