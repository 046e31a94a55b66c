import assert from "node:assert/strict";
import { claude } from "../../tools/sessions/claude.ts";
import { codex } from "../../tools/sessions/codex.ts";
import { sandbox } from "../support/sandbox.ts";

const TASK = "Migrate the billing tables to the new schema";
const DRAFT =
  "goal: migrate | next: wait for the user | decisions: decided=one step; constraints=never touch vendor";

function printed(command, session) {
  using box = sandbox();
  return box.out([command, "--transcript", box.write("session.jsonl", session.text())]);
}
const current = (session) => /## Current request.*\n([^]*?)\n\n/.exec(printed("brief", session))?.[1];
const event = (session, payload) => session.raw({ type: "event_msg", payload });
const command = (name, args) => `<command-name>${name}</command-name>\n<command-args>${args}</command-args>`;

for (
  const [host, start, skill] of [["Claude Code", claude, command("/prep-compact", "")], [
    "Codex",
    codex,
    "$prep-compact",
  ]]
) {
  Deno.test(`running the skill and sending its draft leave the goal and the open question alone (${host})`, () => {
    const session = start().user(TASK).reply("Shall I go ahead with the migration?")
      .user(skill).reply(`\`\`\`\n${DRAFT}\n\`\`\``).user(DRAFT).reply("Noted.");
    assert.match(
      printed("draft", session),
      /goal: Migrate the billing.* \| next: wait for the user's answer to: Shall I go/,
    );
  });

  Deno.test(`words typed after a pasted draft are kept (${host})`, () => {
    assert.equal(
      current(start().user(`${DRAFT}\n\nAlso leave the seed data alone.`)),
      "- Also leave the seed data alone.",
    );
  });

  Deno.test(`an unpinned rule does not come back through a draft that listed it (${host})`, () => {
    const session = start().user("pin: never touch vendor").reply("Ok.").user(DRAFT).reply("Ok.").user(
      "unpin: vendor",
    ).reply("Ok.");
    assert.doesNotMatch(printed("brief", session) + printed("draft", session), /never touch vendor/);
  });

  Deno.test(`two prompts with no answer between them are both current (${host})`, () => {
    assert.equal(
      current(start().user(TASK).user("Add an index too").edit("a.sql")),
      `- ${TASK}\n- Add an index too`,
    );
  });

  Deno.test(`a pass is stale after a shell command rewrites files (${host})`, () => {
    const session = start().user(TASK).run("npm test").run("sed -i s/a/b/ src/a.ts");
    assert.equal(JSON.parse(printed("handoff", session)).checks[0].status, "stale");
  });
}

Deno.test("a request stays current when its turn ends in an error", () => {
  const onClaude = claude().user(TASK).edit("a.sql")
    .assistantRow({ type: "text", text: "Prompt is too long" }, { model: "<synthetic>" })
    .row({ type: "system", subtype: "turn_duration" });
  const onCodex = event(event(codex().user(TASK).edit("a.sql"), { type: "error" }), {
    type: "task_complete",
  });
  assert.deepEqual([current(onClaude), current(onCodex)], [`- ${TASK}`, `- ${TASK}`]);
});

Deno.test("an interrupted request is current again after 'continue'", () => {
  const session = claude().user(TASK).edit("a.sql").userRow("[Request interrupted by user]").user("continue");
  assert.equal(current(session), `- ${TASK}\n- continue`);
});

Deno.test("a manual compaction does not turn an interrupted Codex turn into an answered one", () => {
  const session = event(codex().user(TASK).edit("a.sql"), { type: "turn_aborted" });
  for (const type of ["task_started", "task_complete"]) event(session, { type });
  assert.match(printed("brief", session), /The user interrupted/);
});

Deno.test("a question stays open through a turn that a notification starts", () => {
  const session = claude().user(TASK).agent("scan").reply("Shall I go ahead?").agentDone("scan").reply(
    "The scan is done.",
  );
  assert.deepEqual(JSON.parse(printed("handoff", session)).waiting, [{
    kind: "question",
    text: "Shall I go ahead?",
  }]);
});

Deno.test("the arguments of a slash command are the goal, whichever tag comes first", () => {
  const session = claude().userRow(command("/fix-issue", "the login loop")).edit("a.ts");
  assert.match(printed("draft", session), /goal: \/fix-issue the login loop \|/);
});

Deno.test("a Codex thread's goal is one request, however often its event repeats", () => {
  const goal = { type: "thread_goal_updated", goal: { objective: TASK } };
  const { requests } = JSON.parse(printed("handoff", event(event(codex(), goal), goal)));
  assert.deepEqual(requests.map(({ text }) => text), [TASK]);
});

Deno.test("what the Codex app puts before a request is not the user's", () => {
  assert.equal(
    current(codex().user("\n# Files mentioned by the user:\n\n## a.png\n\n## My request:\nFix the header")),
    "- Fix the header",
  );
});

Deno.test("on Codex the branch follows git's own output", () => {
  const session = codex().user(TASK).run("git switch -c tax", { output: "Switched to a new branch 'tax'\n" });
  assert.equal(JSON.parse(printed("handoff", session)).branch, "tax");
});

Deno.test("rows that all lack a parent are one conversation, not a series of rewinds", () => {
  const rows = claude().user(TASK).reply("Done.").user("Add an index").text().trim().split("\n").map(
    JSON.parse,
  );
  const text = () => rows.map((row) => JSON.stringify({ ...row, parentUuid: null })).join("\n");
  assert.equal(JSON.parse(printed("handoff", { text })).requests.length, 2);
});

Deno.test("token counts too large to add up are ignored", () => {
  const usage = { input_tokens: 1e308, cache_read_input_tokens: 1e308 };
  const session = claude().user(TASK).assistantRow({ type: "text", text: "Done." }, { usage });
  assert.deepEqual(JSON.parse(printed("handoff", session)).trend.points, []);
});
