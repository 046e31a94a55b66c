import assert from "node:assert/strict";
import { actions, recordOf, testEachHost } from "./record_of.ts";

testEachHost("files come from successful tool calls, not from words or failed edits", (start) => {
  const session = start().user("See docs/plan.md and/or example.com/a.js").say("I may touch src/guess.ts.")
    .run("ls", { output: "listed.ts" }).read("read.ts").edit("edited.ts").edit("new.ts", { creates: true })
    .edit("failed.ts", { fails: true });
  assert.deepEqual(actions(recordOf(session)), {
    "read.ts": "read",
    "edited.ts": "edited",
    "new.ts": "created",
  });
}, { but: ["pi"] });

testEachHost("a file keeps its weightiest action", (start) => {
  const session = start().user("Work.").read("a.ts").edit("a.ts").read("a.ts")
    .edit("b.ts", { creates: true }).compact("A summary.").edit("b.ts");
  assert.deepEqual(actions(recordOf(session)), { "a.ts": "edited", "b.ts": "created" });
}, { but: ["pi"] });

testEachHost("only the open todos of the latest list are kept", (start) => {
  const session = start().user("Plan.").todos({ Old: "pending" })
    .todos({ Done: "completed", 'Fix "tax"': "in_progress", Next: "pending" }).compact("A summary.");
  assert.deepEqual(recordOf(session).todos, [
    { text: 'Fix "tax"', status: "in_progress" },
    { text: "Next", status: "pending" },
  ]);
  assert.deepEqual(recordOf(session.todos({})).todos, []);
}, { but: ["pi"] });

testEachHost("a running agent is listed with the host's id, and a finished one is not", (start) => {
  const session = start().user("Delegate.").agent("scan").agent("review").compact("A summary.").agentDone(
    "scan",
  );
  assert.deepEqual(recordOf(session).agents.map(({ description, id }) => ({ description, id })), [
    { description: "review", id: session.agentId("review") },
  ]);
  assert.deepEqual(recordOf(session.reply("Waiting.").agentDone("review")).agents, []);
}, { but: ["pi"] });

testEachHost("the directory follows the session when it moves", (start) => {
  const session = start({ branch: "tax" }).user("Start.").reply("Started.");
  session.cwd = "/home/dev/shop/api";
  const { cwd, branch } = recordOf(session.user("Go on.").reply("Done."));
  assert.deepEqual({ cwd, branch }, { cwd: "/home/dev/shop/api", branch: "tax" });
}, { but: ["pi", "opencode"] });

testEachHost("the token count is the latest, never one from before a compaction", (start) => {
  const session = start().user("Work.");
  assert.equal(recordOf(session).tokens, null);
  assert.equal(recordOf(session.usage(90_000).usage(150_000)).tokens, 150_000);
  const { tokens, compactions } = recordOf(session.compact("A summary.").usage(12_000));
  assert.equal(tokens, 12_000);
  assert.equal(compactions[0].tokens_before, 150_000);
});

testEachHost("the decisions of the latest draft become the agent's notes", (start) => {
  const session = start().user("Prepare.")
    .reply("/compact goal: tax | next: run tests | decisions: decided=use cents; blockers=no rates yet")
    .compact("A summary.").user("Go on.").reply("Done.");
  assert.deepEqual(recordOf(session).notes, {
    decided: "use cents",
    constraints: "",
    blockers: "no rates yet",
  });
});
