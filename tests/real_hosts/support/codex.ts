import { appServer, trustHooks } from "./app_server.ts";
import { responsesApi } from "./responses_api.ts";

/** Codex through its app-server, as its terminal UI drives it. */
export function codexWith(
  {
    name,
    model = "gpt-5.5",
    remote = false,
    sandbox = "danger-full-access",
    approval = "never",
    tokenBudget = false,
  },
) {
  return {
    name,
    id: "codex",
    remote,
    api: responsesApi,
    tokens: { full: 250_000, high: 220_000 },
    hooksFile: ".codex/hooks.json",
    skill: "$prep-compact",
    pluginSkill: "$prep-compact:prep-compact",
    skillStart: "<skill>",
    installPlugin: ["plugin", "add"],
    trust: trustHooks,
    connect,

    terminal: {
      // For a model that it knows, Codex first offers a newer one.
      command: ["codex", "--no-daemon", "--model=mock"],
      ready: /mock.*shop/i,
      prepare(box, project) {
        const config = box.read(".codex/config.toml");
        const trust = `\n[projects."${project}"]\ntrust_level = "trusted"\n`;
        if (!config.includes(`[projects."${project}"]`)) box.write(".codex/config.toml", config + trust);
      },
    },

    steps: {
      shell: (cmd) => ({ tool: "exec_command", input: { cmd, login: false } }),
      todo: (step) => ({ tool: "update_plan", input: { plan: [{ step, status: "pending" }] } }),
      create: (path) => ({
        tool: "apply_patch",
        input: `*** Begin Patch\n*** Add File: ${path}\n+new\n*** End Patch`,
      }),
      delegate: (message) =>
        [
          { tool: "spawn_agent", input: { task_name: "side", message, fork_turns: "none" } },
          { tool: "wait_agent", input: { timeout_ms: 60_000 } },
        ].map((step) => ({ ...step, namespace: "collaboration" })),
    },

    prepare(box, url) {
      // gpt-5.5 is the one model that calls tools directly. A provider named OpenAI compacts remotely.
      box.write(
        ".codex/config.toml",
        `model = "${model}"
model_provider = "mock"
approval_policy = "${approval}"
sandbox_mode = "${sandbox}"

[model_providers.mock]
name = "${remote ? "OpenAI" : "mock"}"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "MOCK_KEY"
request_max_retries = 0
stream_max_retries = 0

[tools.update_plan]
enabled = true

[analytics]
enabled = false

[features]
multi_agent_v2 = true
token_budget = ${tokenBudget}
`,
      );
      return { MOCK_KEY: "dummy" };
    },
  };
}

export const codex = codexWith({ name: "Codex" });
export const remoteCodex = codexWith({ name: "Codex compacting remotely", remote: true });

const inScript = (step) => (argument) => {
  const { tool, input } = step(argument);
  return { tool: "exec", input: `text(await tools.${tool}(${JSON.stringify(input)}));` };
};

/** Codex as most people run it: a current model, which calls its tools from JavaScript. */
export const codeModeCodex = {
  ...codexWith({ name: "Codex in code mode", model: "gpt-6.3-astra", remote: true }),
  steps: Object.fromEntries(["shell", "todo", "create"].map((name) => [name, inScript(codex.steps[name])])),
};

async function connect(place, resumed) {
  const server = await appServer(place);
  const { thread } = resumed
    ? await server.call("thread/resume", { threadId: resumed })
    : await server.call("thread/start", { cwd: place.cwd });

  async function runTurn(method, params) {
    const from = server.events.length;
    const ends = (event) => event.method === "turn/completed" && event.params.threadId === thread.id;
    const { turn } = await server.call(method, { threadId: thread.id, ...params }, ends);
    const events = server.events.slice(from);
    const hooks = events.filter((event) => event.method === "hook/completed").map(({ params }) => params.run);
    const entries = hooks.flatMap((hook) => hook.entries).filter((entry) => entry.kind !== "context");
    return { failed: turn.status !== "completed", shown: entries.map((entry) => entry.text), hooks, events };
  }

  return {
    id: thread.id,
    prompt: (text) => runTurn("turn/start", { input: [{ type: "text", text }] }),
    interject(text) {
      const expectedTurnId =
        server.events.findLast((event) => event.method === "turn/started").params.turn.id;
      return server.call("turn/steer", {
        threadId: thread.id,
        expectedTurnId,
        input: [{ type: "text", text }],
      });
    },
    call: (method, params) => server.call(method, { threadId: thread.id, ...params }),
    compact: () => runTurn("thread/compact/start"),
    close: server.close,
  };
}
