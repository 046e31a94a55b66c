import assert from "node:assert/strict";
import { claude } from "../../tools/sessions/claude.ts";
import { testOnBothHosts } from "../faults/live_session.ts";
import { testEachHost } from "../record/record_of.ts";
import { outputOf } from "./output_of.ts";

const TASK = "Add partial refunds to the orders API.";

function slotsOf(session) {
  const slots = outputOf(session, ["draft"]).trim().replace(/^\/compact /, "").split(" | ");
  return Object.fromEntries(slots.map((slot) => slot.split(/: (.*)/)));
}

testEachHost('the goal after "yes, do it" is the task, with what was agreed to', (start) => {
  const { goal } = slotsOf(start().user(TASK).reply("Shall I start with the migration?").user("yes, do it"));
  assert.ok(goal.includes("partial refunds") && goal.includes("migration"), goal);
});

testEachHost("a chore does not become the goal", (start) => {
  assert.match(slotsOf(start().user(TASK).reply("Done.").user("commit this")).goal, /partial refunds/);
});

testEachHost("an answered question or pasted JSON does not become the goal", (start) => {
  const goalAfter = (text) => {
    const session = start().user(TASK).edit("a.ts").reply("Done.").user(text);
    for (let call = 0; call < 12; call++) session.read(`src/${call}.ts`, "x");
    return slotsOf(session.reply("That is all.")).goal;
  };
  assert.equal(goalAfter("what are the settings I need to enable automatic summaries?"), TASK);
  assert.equal(goalAfter("question: the removal of the vendor folder was clearly committed last week"), TASK);
  const log = JSON.stringify({ type: "message", text: "the order has no total at all ".repeat(20) });
  assert.doesNotMatch(goalAfter(`then we need to tackle the missing totals on orders: ${log}`), /"type"/);
});

const NEXT = {
  "a failure that other checks have followed": [
    (s) => s.run("npx tsc", { exitCode: 1 }).edit("a.ts").run("npm test | head -1").reply("Done."),
    /^ask the user/,
  ],
  "an edit under way": [(s) => s.edit("a.ts"), /^edit a\.ts /],
  "a failing check": [(s) => s.run("npm test", { exitCode: 1 }), /^inspect why `npm test` fails/],
  "an edit after a failure": [(s) => s.run("npm test", { exitCode: 1 }).edit("a.ts"), /^run `npm test`/],
  "an edit after a pass": [(s) => s.run("npm test").edit("a.ts").reply("Done."), /^run `npm test`/],
  "an open todo": [(s) => s.todos({ "Run the migration": "pending" }).reply("Paused."), /^run the migration/],
  "an open question": [(s) => s.edit("a.ts").reply("Cents or euros?"), /^wait .*Cents or euros\?/],
  "a running agent": [(s) => s.agent("Check the ledger").reply("Started."), /^wait .*Check the ledger/i],
  "finished work": [(s) => s.edit("a.ts").run("npm test").reply("Done."), /^ask the user/],
};

for (const [situation, [steps, next]] of Object.entries(NEXT)) {
  testEachHost(`the next step follows from ${situation}`, (start) => {
    assert.match(slotsOf(steps(start().user(TASK))).next.replaceAll("_", " "), next);
  }, { but: situation === "a running agent" ? ["pi"] : [] });
}

Deno.test("with no evidence there is a goal, a next step and no empty slot", () => {
  assert.deepEqual(Object.keys(slotsOf(claude({ branch: "" }).user(TASK).reply("Done."))), ["goal", "next"]);
  assert.doesNotMatch(slotsOf(claude().user(TASK).edit("a.ts")).state, /tests=|verify=|in_progress=|agents=/);
});

Deno.test("the files start with the plan, then the newest change", () => {
  const plan = "# Refunds\nAdd them.";
  const session = claude().user(TASK).call("ExitPlanMode", { plan })
    .result({ output: "User has approved your plan.", result: { plan, filePath: "/plans/refunds.md" } })
    .edit("old.ts").edit("new.ts").read("seen.ts");
  assert.equal(slotsOf(session).files, "/plans/refunds.md, new.ts, old.ts, seen.ts (read)");
});

testOnBothHosts(
  "the draft is one line, and a command only where /compact takes instructions",
  (box, start) => {
    const session = start().user(`${TASK}\nKeep it short.`).todos({ "One\ntwo": "pending" });
    const { stdout, stderr } = box.run(["--transcript", session.saveIn(box.home)]);
    assert.match(stdout, session.host === "claude" ? /^\/compact goal: .*\n$/ : /^goal: .*\n$/);
    assert.match(stderr, session.host === "claude" ? /^$/ : /send this as a message, then type \/compact/);
  },
);

testEachHost(
  "decisions of the skill's block reach later drafts as the agent's notes, labelled once",
  (start) => {
    const block =
      "```\n/compact goal: refunds | next: edit a.ts | decisions: decided=cents, as floats drift\n```";
    const session = start().user(TASK).reply(block).compact("Work went on.").user("go on");
    const decisions = "decided=cents, as floats drift (agent's note)";
    assert.equal(slotsOf(session).decisions, decisions);
    assert.equal(slotsOf(session.reply(outputOf(session, ["draft"]))).decisions, decisions);
  },
);

const ASIDES = {
  "a question": "how does the gateway sign its webhook payloads?",
  "a remark": "I approve network access for the staging gateway",
  "a reaction":
    "No, the gateway team said that retries, timeouts and duplicate webhooks are their own problem.",
  "a vague order": "implement the recommended changes",
  "a finished chore": "fix the typo in the readme",
};

for (const [kind, words] of Object.entries(ASIDES)) {
  testEachHost(`${kind} does not replace the session's task as the goal`, (start) => {
    const session = start().user(TASK).edit("a.ts").edit("b.ts").reply("Done.").user(words).reply("Done.");
    assert.equal(slotsOf(session).goal, TASK);
  });
}

testEachHost('a lapsed "not yet" is not in the goal either', (start) => {
  const session = start().user(`${TASK} Don't change any files yet.`);
  assert.match(slotsOf(session).goal, /any files yet/);
  assert.equal(
    slotsOf(session.reply("Here is how.").user("Great, build it").edit("a.ts")).goal,
    `${TASK} — Now: Great, build it`,
  );
});

testEachHost("a question in mid-turn is not the work in hand", (start) => {
  assert.equal(
    slotsOf(start().user(TASK).edit("a.ts").midTurn("why cents?")).next,
    `edit a.ts to finish "${TASK}"`,
  );
});

testEachHost("the next step repeats neither a last todo left unticked nor an old announcement", (start) => {
  const finished = start().user(TASK).todos({ "Run the tests": "in_progress" }).run("npm test").reply(
    "Done.",
  );
  assert.match(slotsOf(finished).next, /^ask the user/);
  const session = start().user(TASK).say("I will merge it now.");
  assert.match(slotsOf(session).next, /merge it now/);
  assert.doesNotMatch(slotsOf(session.run("ls").run("ls").run("ls").run("ls")).next, /merge it now/);
}, { but: ["pi"] });

testEachHost("the work is verified by all the tests, not by a few or by a linter", (start) => {
  const { next, state } = slotsOf(
    start().user(TASK).run("pytest").run("pytest -k tax").run("ruff check").edit("a.py").reply("Done."),
  );
  assert.match(next, /^run `pytest`,/);
  assert.match(state, /verify=`pytest`$/);
});

testEachHost("the user's pins and plain rules are the draft's constraints", (start) => {
  const session = start().user("pin: amounts are in cents\nRename the order model to Purchase.").reply(
    "Renamed.",
  ).user("Never change the ledger schema.").reply("Noted.")
    .user(TASK).edit("a.ts");
  assert.equal(
    slotsOf(session).decisions,
    "constraints=amounts are in cents / Never change the ledger schema.",
  );
});
