// Written by `prep-compact install`. It passes OpenCode's events to the binary, and the answers back.
import { hooksOf } from "../ask_binary.js";

const metadata = { source: "prep-compact" };

/** A handler that throws fails the user's turn. */
const guarded = (handler) => (...args) => Promise.resolve().then(() => handler(...args)).catch(() => {});

/** Version 1. */
function server({ client }) {
  const { ask, rule, briefAfter } = hooksOf("opencode", { version: 1 });
  const show = guarded((message) =>
    message && client.tui.showToast({ body: { message, variant: "info", duration: 10_000 } })
  );
  const [limits, replacements] = [new Map(), new Map()];
  let compaction, resting;

  const handlers = {
    config: (config) => compaction = config.compaction,
    "shell.env": ({ sessionID }, { env }) => sessionID && (env.OPENCODE_SESSION_ID = sessionID),

    async "chat.message"({ sessionID: session_id }, { parts }) {
      const { context: text, notice } = await ask("UserPromptSubmit", { session_id, parts });
      const { id, sessionID, messageID } = parts.at(-1);
      const part = { id: `${id}_`, sessionID, messageID, type: "text", text, synthetic: true, metadata };
      if (text) parts.push(part);
      await show(notice);
    },

    "chat.params"({ sessionID, agent, model, message }) {
      if (agent === message.agent) limits.set(sessionID, model.limit);
      // If the summary's request then fails, the next one must keep its messages.
      if (replacements.has(sessionID)) replacements.get(sessionID).sent = true;
    },

    event({ event: { type, properties: { sessionID: session_id } } }) {
      if (type !== "session.idle") return;
      replacements.delete(session_id);
      resting = ask("Stop", { session_id, limit: limits.get(session_id), compaction });
    },

    // Nobody waits for an event, and `opencode run` ends at that one.
    dispose: () => resting,

    async "experimental.session.compacting"({ sessionID: session_id }, output) {
      const { replacement, refusal, steering } = await rule({ session_id });
      if (steering) output.context.push(steering);
      if (replacement) replacements.set(session_id, replacement);
      if (replacement) output.prompt = replacement.prompt;
      await show(refusal);
      if (refusal) await client.session.abort({ path: { id: session_id } });
    },

    // It gets each request's messages, and after `compacting` those that the summary is to stand for.
    async "experimental.chat.messages.transform"(_, { messages }) {
      const [{ info, info: { sessionID: session_id }, parts }, summary] = messages;
      const replacement = replacements.get(session_id);
      if (replacement && !replacement.sent) {
        for (const { info } of messages.splice(0)) replacement.summary += replacement.tail[info.id] ?? "";
        return;
      }
      replacements.delete(session_id);
      if (summary?.info.summary !== true || !parts.some(({ type }) => type === "compaction")) return;
      const { context: text, notice } = await briefAfter(info.id, { session_id });
      const brief = { info: { ...info, id: `${info.id}_` }, parts: [{ type: "text", text }] };
      if (text) messages.splice(2, 0, brief);
      await show(notice);
    },

    "experimental.text.complete"({ sessionID }, output) {
      output.text = replacements.get(sessionID)?.summary ?? output.text;
      replacements.delete(sessionID);
    },
  };
  return Object.fromEntries(Object.entries(handlers).map(([name, handler]) => [name, guarded(handler)]));
}

/** Version 2. */
async function setup({ session, model, rpc }) {
  const { ask, rule, briefAfter } = hooksOf("opencode", { version: 2 });
  const events = { notice: { schema: { type: "object" } } };
  const channel = await guarded(() => rpc.register({ id: "prep-compact", methods: {}, events }, {}))();
  const show = guarded((sessionID, message) =>
    message && channel.events.emit("notice", { sessionID, message })
  );
  const limitOf = guarded(async ({ id, providerID }) =>
    (await model.list()).data.find((one) => one.id === id && one.providerID === providerID).limit
  );
  const models = new Map();
  // The host's own summary is a text, and that of a model's provider a part of its own kind.
  const isSummary = ({ type, text }) =>
    type === "compaction" || text?.startsWith("<conversation-checkpoint>");

  const handlers = {
    async prompt({ sessionID, prompt: { text: prompt } }) {
      const { context: text, notice } = await ask("UserPromptSubmit", { session_id: sessionID, prompt });
      if (text) await session.synthetic({ sessionID, text, metadata, resume: false });
      await show(sessionID, notice);
    },

    async "experimental.idle"({ sessionID }) {
      await ask("Stop", { session_id: sessionID, limit: await limitOf(models.get(sessionID)) });
    },

    async compaction(event) {
      const { sessionID } = event;
      const { replacement, refusal, steering } = await rule({ session_id: sessionID });
      if (steering) event.system.push({ type: "text", text: steering });
      if (replacement) event.result = replacement;
      await show(sessionID, refusal);
      if (refusal) await session.interrupt({ sessionID });
    },

    async context({ sessionID, model, messages }) {
      models.set(sessionID, model);
      const at = messages.findIndex(({ content }) => content.some(isSummary));
      if (at === -1) return;
      const summary = messages[at].id ?? JSON.stringify(messages[at]);
      const { context: text, notice } = await briefAfter(summary, { session_id: sessionID });
      if (text) messages.splice(at + 1, 0, { role: "user", content: [{ type: "text", text }] });
      await show(sessionID, notice);
    },
  };
  for (const [name, handler] of Object.entries(handlers)) {
    await guarded(() => session.hook(name, guarded(handler)))();
  }
}

export default { id: "prep-compact", server, setup };
