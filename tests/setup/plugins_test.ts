import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { pi } from "../../tools/sessions/pi.ts";
import { BINARY, sandbox } from "../support/sandbox.ts";
import { examine } from "./examine.ts";
import { copyBinary, fakeHost } from "./machine.ts";
import { snapshot } from "./snapshot.ts";

const PLUGINS = {
  pi: ".pi/agent/extensions/prep-compact.js",
  opencode: ".config/opencode/plugins/prep-compact.js",
};

for (const [host, plugin] of Object.entries(PLUGINS)) {
  const machine = () => {
    const box = sandbox();
    box.write(join(plugin, "../theirs.js"), "export default {};");
    return box;
  };

  Deno.test(`${host}: install finds the host and can be repeated, and uninstall leaves all as it was`, () => {
    using box = machine();
    box.write(plugin, "// The user's own.");
    const before = snapshot(box.home);
    assert.match(box.out(["install"]), /Backed up to/);
    assert.match(box.out(["install"]), /already installed/);
    box.out(["uninstall"]);
    assert.deepEqual(snapshot(box.home), before);
  });

  Deno.test(`${host}: doctor notices a missing plugin, an edited one, an old host and a lost binary`, () => {
    using box = machine();
    assert.match(examine(box), /error: no hooks are installed/);
    const binary = copyBinary(box, `it's a "$& path"/prep-compact`);
    box.out(["install"], { binary });
    assert.doesNotMatch(examine(box), /^(?:error|warning)/m);
    box.write(plugin, `${box.read(plugin)}// Edited.`);
    assert.match(examine(box), /warning: missing, edited or outdated: .*prep-compact\.js/);
    fakeHost(box, host, "echo 0.9.0");
    assert.match(examine(box), /warning: version 0\.9\.0 is older/);
    rmSync(binary);
    assert.match(examine(box), /error: the plugin points at .*, which cannot run/);
  });
}

Deno.test("no plugin starts the binary for a request with no summary, or more than once for a summary", async () => {
  using box = sandbox();
  const log = box.write("calls", "");
  const binary = copyBinary(box, "bin/prep-compact");
  const load = async (host) => {
    box.out(["install", "--host", host], { binary });
    return (await import(pathToFileURL(box.write(`${host}.mjs`, box.read(PLUGINS[host]))))).default;
  };
  const [piPlugin, { server, setup }] = [await load("pi"), await load("opencode")];
  rmSync(binary);
  box.write("bin/prep-compact", `#!/bin/sh\necho >> '${log}'; echo '{"context":"The brief."}'`, 0o755);

  const handlers = {};
  const on = (name, handler) => handlers[name] ??= handler;
  piPlugin({ on });
  const piContext = handlers.context;
  delete handlers.context;
  await setup({ session: { hook: on } });
  const transform = (await server({}))["experimental.chat.messages.transform"];
  const sessionManager = { getSessionId: () => "a", getSessionFile: () => "/a" };
  const requests = [
    (summary) =>
      piContext({ messages: [{ role: summary ? "compactionSummary" : "user", timestamp: 1 }] }, {
        sessionManager,
      }),
    async (summary) => {
      const messages = [{ info: { sessionID: "b" }, parts: [{ type: summary ? "compaction" : "text" }] }, {
        info: { id: "1", summary },
      }];
      await transform({}, { messages });
      return messages;
    },
    async (summary) => {
      const messages = [{ id: "1", content: [{ text: summary ? "<conversation-checkpoint>" : "Hello" }] }];
      await handlers.context({ sessionID: "c", messages });
      return messages;
    },
  ];
  for (const [index, request] of requests.entries()) {
    for (const summary of [false, true, true]) {
      assert.equal(JSON.stringify(await request(summary) ?? "").includes("The brief."), summary);
      assert.equal(box.read("calls").length, index + summary);
    }
  }
  await transform({}, { messages: [] });
});

/** pi's handlers as `install` writes them, for a binary that is a shell script, and a call of one of them. */
async function piHandlers(box, script) {
  const binary = copyBinary(box, "bin/prep-compact");
  box.out(["install", "--host", "pi"], { binary });
  rmSync(binary);
  box.write("bin/prep-compact", `#!/bin/sh\n${script}`, 0o755);
  const handlers = {};
  const plugin = await import(pathToFileURL(box.write("pi.mjs", box.read(PLUGINS.pi))));
  plugin.default({ on: (name, handler) => handlers[name] = handler });
  return (name, event, { id = "a", path = "/a" } = {}) =>
    handlers[name](event, {
      sessionManager: { getSessionId: () => id, getSessionFile: () => path },
      ui: { notify() {} },
    });
}

const AFTER_SUMMARY = { messages: [{ role: "compactionSummary", timestamp: 1 }] };

Deno.test("a plugin asks again after a failed or incomplete Restore, and keeps a whole answer even if it is empty", async () => {
  using box = sandbox();
  const [log, fault] = [box.write("calls", ""), box.write("fault", "")];
  const call = await piHandlers(
    box,
    `echo >> '${log}'; [ -e '${fault}' ] || exec /usr/bin/env -i HOME='${box.home}' '${BINARY}' "$@"`,
  );
  const [session, plain] = [pi().user("pin: cents only").compact("A summary."), pi().user("Go.")];
  const request = async (one) => [
    JSON.stringify(await call("context", AFTER_SUMMARY, { id: one.id, path: one.pathIn(box.home) }) ?? "")
      .includes("cents only"),
    box.read("calls").length,
  ];
  assert.deepEqual(await request(session), [false, 1]);
  rmSync(fault);
  assert.deepEqual(await request(session), [false, 2]);
  for (const one of [session, plain]) one.saveIn(box.home);
  assert.deepEqual([await request(session), await request(session)], [[true, 3], [true, 3]]);
  assert.deepEqual([await request(plain), await request(plain)], [[false, 4], [false, 4]]);
});

Deno.test("a stuck binary gets a provider's time only at a compaction, and does not hold up each request", async () => {
  using box = sandbox();
  const call = await piHandlers(box, "exec /bin/sleep 600");
  const [limits, { timeout }, { now }] = [[], AbortSignal, Date];
  let clock = now();
  Date.now = () => clock;
  AbortSignal.timeout = (ms) => {
    limits.push(ms / 1000);
    clock += ms;
    return timeout.call(AbortSignal, 1);
  };
  try {
    await call("input", { text: "Go." });
    await call("agent_settled");
    await call("session_before_compact", { preparation: { turnPrefixMessages: [] } });
    for (const later of [0, 1000, 600_000]) {
      clock += later;
      await call("context", AFTER_SUMMARY);
    }
  } finally {
    [AbortSignal.timeout, Date.now] = [timeout, now];
  }
  assert.deepEqual(limits, [10, 10, 330, 330, 60, 60]);
});
