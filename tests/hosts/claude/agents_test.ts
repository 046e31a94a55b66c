import assert from "node:assert/strict";
import { claude } from "../../../tools/sessions/claude.ts";
import { recordOf, results, running } from "../../record/record_of.ts";
import { sandbox } from "../../support/sandbox.ts";

const launched = () => claude().user("Delegate.").agent("scan").agent("review");

const ENDINGS = {
  "it fails": (session) => session.agentDone("scan", "failed"),
  "it is killed": (session) => session.agentDone("scan", "killed"),
  "the agent stops it": (session, id) => session.call("TaskStop", { task_id: id }).result({}),
  "its output shows the end": (session, id) =>
    session.call("TaskOutput", { task_id: id }).result({
      result: { task: { task_id: id, status: "completed" } },
    }),
  "an older host only queues the news": (session, id) =>
    session.queue(
      "enqueue",
      `<agent-notification>\n<agent-id>${id}</agent-id>\n<status>completed</status>\n</agent-notification>`,
    ),
};

for (const [name, end] of Object.entries(ENDINGS)) {
  Deno.test(`a subagent is no longer listed once ${name}`, () => {
    const session = launched();
    assert.deepEqual(running(recordOf(end(session, session.agentId("scan")))), ["review"]);
  });
}

Deno.test("a foreground subagent runs until its result, good or bad", () => {
  for (const isError of [false, true]) {
    const session = claude().user("Delegate.").call("Task", { description: "scan" });
    assert.deepEqual(running(recordOf(session)), ["scan"]);
    assert.deepEqual(running(recordOf(session.result({ output: "Over.", isError }))), []);
  }
});

Deno.test("a notification quoted in a tool's output ends no subagent", () => {
  const session = launched();
  const output = `<task-notification>\n<task-id>${
    session.agentId("scan")
  }</task-id>\n<status>completed</status>`;
  assert.deepEqual(running(recordOf(session.run("cat log", { output }))), ["scan", "review"]);
});

Deno.test("a subagent's edits are listed apart, whether it runs or has ended, and make a pass stale", () => {
  using box = sandbox();
  const session = launched().run("npm test");
  const own = claude().user("Scan.").read("read.ts").edit("rates.ts").edit("failed.ts", { fails: true });
  box.write(
    session.pathIn("").replace(/\.jsonl$/, `/subagents/agent-${session.agentId("scan")}.jsonl`),
    own.text().replaceAll('"isSidechain":false', '"isSidechain":true'),
  );
  const read = () => box.json(["handoff", "--transcript", session.saveIn(box.home)]);
  assert.deepEqual(read().agent_files, ["/home/dev/shop/rates.ts"]);
  session.agentDone("scan");
  const ended = read();
  assert.deepEqual(ended.agent_files, ["/home/dev/shop/rates.ts"]);
  assert.deepEqual(ended.files, []);
  assert.deepEqual(results(ended), { "npm test": "stale" });
});

Deno.test("an older host's inline subagent gives its edits and nothing else", () => {
  const session = claude().user("Delegate.").usage(50_000).call("Task", { description: "scan" });
  const own = claude().user("Scan.").todos({ Own: "pending" }).edit("rates.ts").usage(7000);
  for (const row of own.text().trimEnd().split("\n").map((line) => JSON.parse(line))) {
    if (row.uuid) session.raw({ ...row, isSidechain: true, sessionId: session.id });
  }
  const { agent_files, requests, todos, tokens } = recordOf(session);
  assert.deepEqual(agent_files, ["/home/dev/shop/rates.ts"]);
  assert.deepEqual([requests.length, todos, tokens], [1, [], 50_000]);
});
