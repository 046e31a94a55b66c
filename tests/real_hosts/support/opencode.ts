import { Buffer } from "node:buffer";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { chatApi, DELEGATED } from "./chat_api.ts";

const PASSWORD = "dummy";
const COMMAND = /^\/(\S+) ?(.*)/;
const PATIENCE_MS = 90_000;

function prepare(box, url) {
  const mock = {
    npm: "@ai-sdk/openai-compatible",
    options: { baseURL: `${url}/v1`, apiKey: "dummy" },
    models: { m: { limit: { context: 200_000, output: 8000 } } },
  };
  box.write(
    ".config/opencode/opencode.json",
    JSON.stringify({
      model: "mock/m",
      provider: { mock },
      agent: { title: { disable: true } },
      compaction: { preserve_recent_tokens: 20 },
    }),
  );
  return {
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_SERVER_PASSWORD: PASSWORD,
    // Version 1 asks npm for its plugin package at each start, and the mock's 404 does no harm.
    npm_config_registry: url,
  };
}

/** Starts `opencode serve`. `call` posts a body, or with none gets; `stream` collects the events of a path. */
async function serve({ cwd, env }) {
  const child = spawn("opencode", ["serve", "--hostname", "127.0.0.1", "--port", "0"], {
    cwd,
    env: { ...env, PWD: cwd },
    stdio: ["ignore", "pipe", "ignore"],
  });
  // Version 1 takes port 4096 whenever it is free, so a shared pool would offer a connection to its last server.
  const client = Deno.createHttpClient({});
  const closed = once(child, "close").then(() => client.close());
  const url = await new Promise((resolve, reject) => {
    createInterface({ input: child.stdout }).on("line", (line) => {
      if (line.includes("http://")) resolve(/http:\/\/[\d.:]+/.exec(line)[0]);
    });
    closed.then(() => reject(new Error("opencode ended before it listened")));
  });
  const headers = {
    authorization: `Basic ${Buffer.from(`opencode:${PASSWORD}`).toString("base64")}`,
    "content-type": "application/json",
  };
  const readers = [];

  return {
    async call(path, body) {
      const response = await fetch(url + path, {
        client,
        headers,
        signal: AbortSignal.timeout(PATIENCE_MS),
        ...body && { method: "POST", body: JSON.stringify(body) },
      });
      const text = await response.text();
      if (!response.ok) throw new Error(`${path}: ${response.status} ${text}`);
      return text && JSON.parse(text);
    },
    async stream(path) {
      const { body } = await fetch(url + path, { client, headers });
      const events = [];
      readers.push(
        (async () => {
          let rest = "";
          for await (const chunk of body.pipeThrough(new TextDecoderStream())) {
            const lines = (rest + chunk).split("\n");
            rest = lines.pop();
            events.push(
              ...lines.filter((line) => line.startsWith("data:")).map((line) => JSON.parse(line.slice(5))),
            );
          }
        })().catch(() => {}),
      );
      return events;
    },
    async close() {
      child.kill("SIGKILL");
      await Promise.all([closed, ...readers]);
    },
  };
}

const shared = {
  id: "opencode",
  api: chatApi,
  tokens: { full: 195_000, high: 160_000 },
  skill: "/prep-compact",
  skillStart: "<prep-compact-skill>",
  prepare,
};

/** OpenCode 1 through its server, as its terminal UI drives it. */
export const opencode1 = {
  ...shared,
  name: "OpenCode 1",
  prefix: "opencode1",

  steps: {
    shell: (command) => ({ tool: "bash", input: { command, description: "Runs it" } }),
    create: (filePath) => ({ tool: "write", input: { filePath, content: "new\n" } }),
    todo: (content) => ({
      tool: "todowrite",
      input: { todos: [{ content, status: "pending", priority: "high" }] },
    }),
    delegate: (task) => [{
      tool: "task",
      input: { description: "Side task", prompt: `${DELEGATED} ${task}`, subagent_type: "general" },
    }],
  },

  async connect(place, resumed) {
    const server = await serve(place);
    const id = resumed ?? (await server.call("/session", { title: "Shop" })).id;
    const events = await server.stream("/event");

    async function turn(path, body) {
      const from = events.length;
      const answer = await server.call(`/session/${id}/${path}`, body);
      const toasts = events.slice(from).filter(({ type }) => type === "tui.toast.show");
      return { failed: !!answer.info?.error, shown: toasts.map(({ properties }) => properties.message) };
    }

    return {
      id,
      call: server.call,
      prompt(text) {
        const [, command, words] = COMMAND.exec(text) ?? [];
        return command
          ? turn("command", { command, arguments: words })
          : turn("message", { parts: [{ type: "text", text }] });
      },
      interject: (text) => server.call(`/session/${id}/prompt_async`, { parts: [{ type: "text", text }] }),
      compact: () => turn("summarize", { providerID: "mock", modelID: "m" }),
      async close() {
        await server.call("/instance/dispose", {}).catch(() => {});
        await server.close();
      },
    };
  },
};

/** OpenCode 2 through its server. */
export const opencode2 = {
  ...shared,
  name: "OpenCode 2",
  prefix: "opencode2",

  steps: {
    shell: (command) => ({ tool: "shell", input: { command } }),
    create: (path) => ({ tool: "write", input: { path, content: "new\n" } }),
    delegate: (task) => [{
      tool: "subagent",
      input: { description: "Side task", prompt: `${DELEGATED} ${task}`, agent: "general" },
    }],
  },

  async connect(place, resumed) {
    const server = await serve(place);
    const location = { directory: place.cwd };
    const id = resumed ?? (await server.call("/api/session", { title: "Shop", location })).data.id;

    const events = await server.stream("/api/event");

    async function turn(path, body) {
      const from = events.length;
      await server.call(`/api/session/${id}/${path}`, body);
      await server.call(`/api/experimental/session/${id}/wait`, {});
      const { outcome } = (await server.call(`/api/session/${id}`)).data;
      // These are what our plugin in the terminal shows.
      const notices = events.slice(from).filter(({ type }) => type === "rpc.prep-compact.notice");
      return { failed: outcome === "failed", shown: notices.map(({ data }) => data.message) };
    }

    return {
      id,
      call: server.call,
      prompt(text) {
        const [, name, words] = COMMAND.exec(text) ?? [];
        return name ? turn("command", { name, text: words }) : turn("prompt", { text });
      },
      interject: (text) => server.call(`/api/session/${id}/prompt`, { text }),
      compact: () => turn("compact", {}),
      close: server.close,
    };
  },
};
