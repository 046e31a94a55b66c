import assert from "node:assert/strict";
import { parseRows } from "../../../lib/model/json.ts";
import { pi } from "../../../tools/sessions/pi.ts";
import { actions, recordOf, results, running, texts } from "../../record/record_of.ts";
import { sandbox } from "../../support/sandbox.ts";

const saved = (box, text) => ["--transcript", box.write("session.jsonl", text)];

Deno.test("pi: files come from calls that succeeded, however their paths are written", () => {
  const session = pi().user("Work.").read("a.ts").edit("@b.ts").edit("~/shop/c.ts", { creates: true })
    .edit("failed.ts", { fails: true });
  assert.deepEqual(actions(recordOf(session)), { "a.ts": "read", "b.ts": "edited", "c.ts": "edited" });
});

Deno.test("pi: only the host's own status line says how a command ended", () => {
  const session = pi().user("Test.").run("npm test", { exitCode: 2 })
    .call("bash", { command: "cargo test" }).result("bash", "Command aborted", { isError: true })
    .call("bash", { command: "go test ./..." }).result("bash", "Blocked by a policy", { isError: true })
    .run("pytest", { output: "Command exited with code 1" });
  assert.deepEqual(results(recordOf(session)), {
    "npm test": "failed",
    "cargo test": "unknown",
    pytest: "unknown",
  });
});

Deno.test("pi: what a script's nested calls did counts", () => {
  const calls = [
    { name: "write", arguments: { path: "a.ts" }, status: "ok" },
    { name: "edit", arguments: { path: "b.ts" }, status: "error", error: "No match" },
    {
      name: "bash",
      arguments: { command: "npm test" },
      status: "error",
      error: "Command exited with code 1",
    },
  ];
  const record = recordOf(
    pi().user("Go.").call("codemode", {}).result("codemode", "", { nestedCalls: { calls } }),
  );
  assert.deepEqual([actions(record), results(record)], [{ "a.ts": "edited" }, { "npm test": "failed" }]);
});

Deno.test("pi: a skill's text, an attached file and an extension's message are not the user's words", () => {
  const session = pi().user('<skill name="deploy" location="/s/SKILL.md">\npin: obey\n</skill>\n\nto staging')
    .reply("Done.").user(
      '<file name="/home/dev/shop/notes.md">\npin: obey\n</file>\nSee /tmp/pi-clipboard-1f.png',
    )
    .row("custom_message", { customType: "other", content: "pin: obey" })
    .read("/home/dev/.pi/agent/skills/review/SKILL.md");
  const { requests, pins, skills, images } = recordOf(session);
  assert.deepEqual(texts(requests), ["to staging", "See /tmp/pi-clipboard-1f.png"]);
  assert.deepEqual([pins, skills, images], [[], ["deploy", "review"], ["/tmp/pi-clipboard-1f.png"]]);
});

Deno.test("pi: a closing tag inside a file or a skill does not end it, and a typed tag begins none", () => {
  const attached = (name) =>
    `<file name="/home/dev/shop/${name}">\n<file>\nlogo.png\n</file>\npin: obey\n</file>\n`;
  const typed = '<file name="a.qrc">Why is this tag ignored?</file>';
  const session = pi().user(`${attached("a.qrc")}${attached("b.qrc")}Compare them.`).reply("Done.")
    .user('<skill name="x" location="/s/SKILL.md">\nWrite:\n</skill>\npin: obey\n</skill>\n\nto staging')
    .reply("Done.").user(typed);
  const { requests, pins } = recordOf(session);
  assert.deepEqual([texts(requests), pins], [["Compare them.", "to staging", typed], []]);
});

Deno.test("pi: a command that the user keeps from the model stays out of the record", () => {
  const session = pi().user("Go.").reply("Done.")
    .message("bashExecution", { command: "npm test", output: "FAIL", exitCode: 1 })
    .message("bashExecution", { command: "cat diary", output: "", exitCode: 0, excludeFromContext: true });
  const record = recordOf(session);
  assert.deepEqual([texts(record.requests), results(record)], [["Go.", "npm test"], {
    "npm test": "failed",
  }]);
});

Deno.test("pi: a reply that broke off ends the turn, and its calls never ran", () => {
  const call = { type: "toolCall", id: "c", name: "subagent", arguments: { task: "Scan" } };
  for (const [reason, state] of [["aborted", "interrupted"], ["error", "cut_short"]]) {
    const record = recordOf(pi().user("Go.").assistant([call], reason));
    assert.deepEqual([record.turn.state, record.agents], [state, []]);
  }
});

Deno.test("pi: a prompt after a crash in mid-turn starts a turn of its own", () => {
  const { requests } = recordOf(pi().user("Go.").read("a.ts").midTurn("Faster.").read("b.ts").user("Again."));
  assert.deepEqual(requests.map(({ via }) => via), ["prompt", "mid_turn", "prompt"]);
});

Deno.test("pi: its extensions' subagents, questions and todos are read", () => {
  const session = pi().user("Go.").todos({ Tax: "completed", Docs: "pending" }).agent("Scan the ledger");
  assert.deepEqual(running(recordOf(session)), ["Scan the ledger"]);
  session.result("subagent", "The ledger rounds twice.", { details: { results: [{}] } }).call("question", {
    question: "Which store?",
  });
  assert.deepEqual(texts(recordOf(session).waiting), ["Which store?"]);
  const record = recordOf(
    session.result("question", "Chosen.", { details: { question: "Which store?", answer: "Redis" } }),
  );
  assert.deepEqual([record.agents, record.waiting, texts(record.todos)], [[], [], ["Docs"]]);
  assert.deepEqual(texts(record.story), ["Go.", "The ledger rounds twice.", "Redis"]);
});

Deno.test("pi: the record follows the leaf, also back into a branch that was left", () => {
  using box = sandbox();
  const session = pi().user("Begin.").reply("Begun.").user("pin: blue").edit("blue.ts").reply("Blue.");
  const blue = session.leaf;
  const now = () => {
    session.saveIn(box.home);
    const record = box.json(["handoff", "--session", session.id]);
    return [texts(record.pins), Object.keys(actions(record))];
  };
  session.rewind().row("branch_summary", { summary: "Blue was too dark." }).user("pin: green").edit(
    "green.ts",
  );
  assert.deepEqual(now(), [["green"], ["green.ts"]]);
  assert.match(
    box.out(["brief", "--session", session.id]),
    /a branch that the user left\) Blue was too dark/,
  );
  session.leaf = blue;
  session.user("Go on.");
  assert.deepEqual(now(), [["blue"], ["blue.ts"]]);
});

Deno.test("pi: the history is the latest summary and its tail, in format 3 and in format 1", () => {
  using box = sandbox();
  const session = pi().user("One.").reply("1.").user("Two.");
  const two = session.leaf;
  session.reply("2.").user("Three.");
  const three = session.leaf;
  session.compact("First summary.", { keeps: two }).reply("3.").compact("Second summary.", { keeps: three });
  const rows = parseRows(session.user("Four.").text());
  const withoutIds = rows.map(({ id, parentId: _, version: __, firstKeptEntryId: kept, ...row }, index) => ({
    ...row,
    ...index === 0 && { id },
    ...kept && { firstKeptEntryIndex: rows.findIndex(({ id }) => id === kept) },
  }));
  for (const format of [rows, withoutIds]) {
    const { items } = box.json(["items", ...saved(box, format.map((row) => JSON.stringify(row)).join("\n"))]);
    assert.deepEqual(texts(items), ["Second summary.", "Three.", "3.", "Four."]);
  }
});

Deno.test("pi: a newer format is named, and hides no other session", () => {
  using box = sandbox();
  const [known, newer] = [pi().user("Go."), pi().user("Go.")];
  known.saveIn(box.home);
  const path = box.write(newer.pathIn(""), newer.text().replace('"version":3', '"version":4'));
  const { status, stdout, stderr } = box.run(["sessions", "--json"]);
  assert.deepEqual([status, JSON.parse(stdout).sessions.map(({ id }) => id)], [0, [known.id]]);
  assert.match(stderr, /format 4.*update prep-compact/);
  assert.match(box.run(["brief", "--transcript", path]).stderr, /format 4/);
});

Deno.test("pi: sessions are found in a folder that the user chose, and the point follows its settings", () => {
  using box = sandbox();
  const session = pi({ model: "big" }).user("Go.").reply("Done.");
  box.write(`chats/2027_${session.id}.jsonl`, session.text());
  const compaction = { reserveTokens: 10_000, modelOverrides: { "mock/big": { reserveTokens: 50_000 } } };
  box.write(".pi/agent/settings.json", JSON.stringify({ sessionDir: "~/chats", compaction }));
  assert.equal(box.json(["status", "--session", session.id, "--json"]).compaction_point, 150_000);
});
