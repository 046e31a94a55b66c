import { chatApi } from "./chat_api.ts";
import { jsonProcess } from "./json_process.ts";

/** pi in its RPC mode. */
export const pi = {
  name: "pi",
  id: "pi",
  prefix: "pi",
  api: chatApi,
  tokens: { full: 190_000, high: 160_000 },
  skill: "/skill:prep-compact",
  skillStart: '<skill name="prep-compact"',

  steps: {
    shell: (command) => ({ tool: "bash", input: { command } }),
    create: (path) => ({ tool: "write", input: { path, content: "new\n" } }),
  },

  prepare(box, url) {
    const models = [{ id: "m", contextWindow: 200_000, maxTokens: 8000 }];
    const mock = { baseUrl: `${url}/v1`, api: "openai-completions", apiKey: "dummy", models };
    box.write(".pi/agent/models.json", JSON.stringify({ providers: { mock } }));
    box.write(
      ".pi/agent/settings.json",
      JSON.stringify({ defaultProvider: "mock", defaultModel: "m", compaction: { keepRecentTokens: 20 } }),
    );
    return { PI_OFFLINE: "1", PI_TELEMETRY: "0" };
  },

  async connect(place, resumed) {
    const child = jsonProcess(["pi", "--mode", "rpc", ...resumed ? ["--session", resumed] : []], place);
    const call = (type, rest) => child.ask({ type, ...rest }, ({ command }) => command === type);

    async function observe(act) {
      const from = child.events.length;
      const { success } = await act();
      const events = child.events.slice(from);
      const shown = events.filter(({ method }) => method === "notify").map(({ message }) => message);
      return { failed: success === false, shown, events };
    }

    return {
      id: (await call("get_state")).data.sessionId,
      call: (type, rest) => observe(() => call(type, rest)),
      prompt: (message) =>
        observe(() => child.ask({ type: "prompt", message }, ({ type }) => type === "agent_settled")),
      interject: (message) => call("steer", { message }),
      compact: (customInstructions) => observe(() => call("compact", { customInstructions })),
      close: child.close,
    };
  },
};
