import assert from "node:assert/strict";

/** The ways in which a compaction comes about. */
export const TRIGGERS = ["manual", "automatic", "mid-turn"];

/**
 * One conversation with a real host. A turn resolves to `{ requests, request, failed, shown }`: what the
 * model received in it, the last of those, whether the host gave up, and the lines that the user saw.
 */
export async function openSession({ host, model, place }, resumed, options) {
  let connection = await host.connect(place, resumed, options);

  async function observe(act, { main = [], subagent = [] } = {}) {
    const from = model.requests.length;
    model.script = { main: [...main], subagent: [...subagent] };
    const outcome = await act();
    const requests = model.requests.slice(from);
    return { ...outcome, requests, request: requests.at(-1) };
  }

  const session = {
    id: connection.id,
    prompt: (text, main, subagent) => observe(() => connection.prompt(text), { main, subagent }),
    /** Types while a turn is running. */
    interject: (text) => connection.interject(text),
    /** Types `/compact`, and nothing after it. */
    typeCompact: (words) => observe(() => connection.compact(words)),

    /** Runs a command as the agent and returns what the model is told. */
    async shell(command) {
      const { request } = await session.prompt("Run it.", [host.steps.shell(command)]);
      return request.results.at(-1).text;
    },

    /** Turns of no interest, which push earlier ones out of the tail that a compaction keeps. */
    async chat(turns = 2) {
      for (let turn = 1; turn <= turns; turn++) await session.prompt(`Look at step ${turn}.`);
    },

    /**
     * Sends `text`, makes the host want to compact, and goes on until the model's next request. Resolves to
     * all of that as one turn, with `summaries`, the requests for a summary.
     */
    async compact(trigger, text = "Look around.") {
      const tokens = host.tokens.full;
      const turns = [];
      if (trigger === "mid-turn") {
        turns.push(await session.prompt(text, [{ ...host.steps.shell("echo working"), tokens }]));
      } else {
        turns.push(await session.prompt(text, trigger === "automatic" ? [{ say: "Done.", tokens }] : []));
        if (trigger === "manual") turns.push(await session.typeCompact());
        turns.push(await session.prompt("Carry on."));
      }
      const all = (key) => turns.flatMap((turn) => turn[key] ?? []);
      assert.ok(all("requests").length > 0, `the model got no request: ${all("shown")}`);
      return {
        requests: all("requests"),
        request: all("requests").at(-1),
        summaries: all("requests").filter((request) => request.summarizes),
        failed: all("failed").includes(true),
        shown: all("shown"),
        hooks: all("hooks"),
        events: all("events"),
      };
    },

    /** Calls Codex's app-server about this thread. */
    call: (method, params) => connection.call(method, params),

    quit: () => connection.close(),

    /** Quits the host and starts it again on this session. */
    async resume() {
      await connection.close();
      connection = await host.connect(place, session.id);
    },
  };
  return session;
}
