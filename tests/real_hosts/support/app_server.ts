import { jsonProcess } from "./json_process.ts";

/** Codex's app-server, initialised. `call` returns a method's result and throws its error. */
export async function appServer(place) {
  const child = jsonProcess(["codex", "app-server"], place);
  let calls = 0;

  /** With `until`, waits on for the event that it picks, and returns that event's parameters. */
  async function call(method, params, until) {
    const id = ++calls;
    const answers = (event) => event.id === id ? !until || "error" in event : until?.(event);
    const event = await child.ask({ id, method, params }, answers);
    if (event.error) throw new Error(`${method}: ${event.error.message}`);
    return event.result ?? event.params;
  }

  await call("initialize", { clientInfo: { name: "real_host_tests", version: "1" } });
  child.send({ method: "initialized" });
  return { call, events: child.events, close: child.close, [Symbol.asyncDispose]: child.close };
}

/** The hooks that Codex finds, each with its `trustStatus`. */
export async function listHooks(place) {
  await using server = await appServer(place);
  return await hooksOf(server, place);
}

/** Stores what "Trust all and continue" stores on Codex's review screen. */
export async function trustHooks(place) {
  await using server = await appServer(place);
  const hooks = await hooksOf(server, place);
  const value = Object.fromEntries(hooks.map((hook) => [hook.key, { trusted_hash: hook.currentHash }]));
  await server.call("config/batchWrite", {
    edits: [{ keyPath: "hooks.state", mergeStrategy: "upsert", value }],
  });
}

async function hooksOf(server, { cwd }) {
  return (await server.call("hooks/list", { cwds: [cwd] })).data[0].hooks;
}
