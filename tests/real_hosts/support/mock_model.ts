const LOW_USAGE = 1_000;

/** The summary of every compaction: it holds nothing, so what survives is the host's or our doing. */
export const USELESS_SUMMARY = "Some things happened earlier.";

/**
 * A scripted model on loopback. `api` reads a host's request and encodes a step in its wire format. A step
 * is `{ say }` or `{ tool, input }`, with `tokens` as the usage to report and `meanwhile` as what happens
 * before it answers. After the last step it says "Done.".
 */
export function mockModel(api) {
  const model = { requests: [], script: { main: [], subagent: [] } };

  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (http) => {
    if (http.method !== "POST" || new URL(http.url).pathname !== api.path) {
      return new Response(null, { status: 404 });
    }
    const request = api.read(await http.json(), http.headers);
    const id = model.requests.push(request);
    const step = request.summarizes
      ? api.summary(request)
      : model.script[request.thread]?.shift() ?? { say: "Done." };
    await step.meanwhile?.();
    const events = api.encode({ id, tokens: LOW_USAGE, ...step }, request);
    const stream = events.map((event) =>
      `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`
    );
    return new Response(stream.join(""), { headers: { "content-type": "text/event-stream" } });
  });

  return Object.assign(model, {
    url: `http://127.0.0.1:${server.addr.port}`,
    close: () => server.shutdown(),
  });
}

/** Every string in a part of a request, in order, one a line. */
export function textOf(value) {
  if (typeof value === "string") return value;
  return Object.values(value ?? {}).map(textOf).filter(Boolean).join("\n");
}
