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
  "a check that was called wrongly, and then rightly": [
    (s) =>
      s.run("pytest", { exitCode: 127, output: "bash: pytest: command not found" }).run("python -m pytest -q")
        .reply("Done."),
    /^ask the user/,
  ],
  "a check that passed in its environment": [
    (s) => s.run("pytest", { exitCode: 1 }).run("PYTHONPATH=src pytest").reply("Done."),
    /^ask the user/,
  ],
  "a suite of which one test was run again": [
    (s) => s.run("pytest", { exitCode: 1 }).edit("a.py").run("pytest a.py").reply("One is fixed."),
    /^run `pytest`, which failed/,
  ],
  "a failure in a line that then restored the file": [
    (s) => s.run("sed -i s/a/b/ a.ts && npm test | tail -1; cp /tmp/a a.ts", { output: "1 failed" }),
    /^run `npm test`, which failed before/,
  ],
  "an edit that is committed": [(s) => s.edit("a.ts").run("git commit -qam Refunds"), /^inspect the latest/],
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

testEachHost("a task that was withdrawn comes with the withdrawal", (start) => {
  const session = start().user(TASK).reply("Done.").user("We are not doing refunds. Revert that.").reply(
    "Done.",
  );
  assert.equal(slotsOf(session).goal, `${TASK} — Then: We are not doing refunds. Revert that.`);
});

testEachHost('a "not yet" holds until the user speaks again', (start) => {
  const words = `${TASK} Don't write any code yet.`;
  assert.equal(slotsOf(start().user(words).reply("Here is a plan.")).goal, words);
});

Deno.test("the next step does not lead back to a file that the user has steered away from", () => {
  const session = claude().user(TASK).edit("a.ts").call("Edit", { file_path: "/home/dev/shop/a.ts" })
    .deny("leave a.ts alone, and fix the rounding in b.ts");
  assert.match(slotsOf(session).next, /^inspect the latest/);
});

testEachHost("work that is left in the stash is said to be there", (start) => {
  const session = () => start().user(TASK).edit("a.ts");
  const open = session().run("git stash").run("npm test");
  assert.match(slotsOf(open).state, /some put away with git stash; tests=passed, with changes stashed/);
  assert.doesNotMatch(slotsOf(open.run("git stash pop")).state, /stash/);
  const line = "git stash && npm test && git stash pop";
  const output = "Saved working directory and index state WIP on main\n1 failed";
  assert.match(slotsOf(session().run(line, { exitCode: 1, output })).state, /put away with git stash/);
  assert.doesNotMatch(slotsOf(session().run(line)).state, /stash/);
});

Deno.test("changes are not placed in another repository that was only committed to", () => {
  const session = claude().user(TASK).edit("a.ts")
    .run("git -C ../docs commit -am Docs", { output: "[pages 7c1e9ab] Docs\n 1 file changed" });
  assert.match(slotsOf(session).state, /^changes=1 file; place=on pages in /);
});
