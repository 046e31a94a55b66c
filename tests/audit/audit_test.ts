import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { claude } from "../../tools/sessions/claude.ts";
import { codex } from "../../tools/sessions/codex.ts";
import { firstTurn, RULE } from "../faults/live_session.ts";
import { testEachHost } from "../record/record_of.ts";
import { sandbox } from "../support/sandbox.ts";
import { briefOf, outputOf, reportOf } from "../brief/output_of.ts";

const auditsOf = (session) => reportOf(session, ["audit"]).compactions;
const tally = (
  { total, in_summary, in_kept, in_brief, lost },
) => [total, in_summary, in_kept, in_brief, lost];

Deno.test("each category is counted in the summary, in what was kept and in the brief", () => {
  const session = firstTurn(claude()).user("pin: cents only\nAdd refunds.").read("seen.ts").edit(
    "src/refund.ts",
  )
    .agent("Check the ledger").compact('The user said "add refunds." See refund.ts, syntax.ts and npm test.');
  const [audit] = auditsOf(session);
  assert.deepEqual(tally(audit.files), [2, 1, 0, 2, ["src/tax.ts"]]);
  assert.deepEqual(tally(audit.requests), [2, 1, 0, 2, [RULE]]);
  assert.deepEqual(tally(audit.pins), [1, 0, 0, 1, ["cents only"]]);
  assert.deepEqual(tally(audit.todos), [1, 0, 0, 1, ["Fix the rounding test"]]);
  assert.deepEqual(tally(audit.agents), [1, 0, 0, 1, ["Check the ledger"]]);
  assert.deepEqual(tally(audit.checks), [1, 1, 0, 1, []]);
});

testEachHost("a brief that was delivered saves what one that would have been does not", (start) => {
  const session = firstTurn(start()).compact("Work went on.");
  session.hookContext(briefOf(session)).user("Go on.").edit("later.ts").reply("Done.").compact(
    "Work went on.",
  );
  assert.deepEqual(auditsOf(session).map(({ brief, files }) => [brief, files.total, files.lost]), [
    ["delivered", 1, []],
    ["not_delivered", 2, ["later.ts", "src/tax.ts"]],
  ]);
});

Deno.test("an encrypted summary is not counted, and nothing is called lost that it may hold", () => {
  const session = firstTurn(codex()).compact("");
  const [{ files, requests }] = auditsOf(session);
  assert.deepEqual([tally(files), tally(requests)], [[1, null, 0, 1, []], [1, null, 1, 1, []]]);
  assert.match(outputOf(session, ["audit"]), /encrypted/);
});

Deno.test("a message that Claude Code preserved is kept, and what the agent says later is not", () => {
  const session = firstTurn(claude()).user("Paint the shed.");
  const kept = session.parent;
  const preservedMessages = { uuids: [kept] };
  session.row({
    parentUuid: null,
    logicalParentUuid: kept,
    type: "system",
    subtype: "compact_boundary",
    compactMetadata: { trigger: "auto", preservedMessages },
  }).userRow("Work went on.", { isCompactSummary: true }).reply(`You said: ${RULE}`);
  assert.deepEqual(tally(auditsOf(session)[0].requests), [2, 0, 1, 2, [RULE]]);
});

Deno.test("--all covers both hosts, counts a fork's inherited compaction once, and stores nothing", () => {
  using box = sandbox();
  const parent = firstTurn(codex()).compact("Work went on.");
  const others = [
    codex({ base: parent.here() }).user("Go on."),
    firstTurn(claude()).compact("Work went on."),
  ];
  for (const session of [parent, ...others]) session.saveIn(box.home);
  const { sessions, compactions } = box.json(["audit", "--all", "--json"]);
  assert.deepEqual([sessions, compactions.map(({ host }) => host).sort()], [3, ["claude", "codex"]]);
  assert.match(box.out(["audit", "--all"]), /presence/i);
  assert.equal(existsSync(box.state), false);
});

testEachHost("what nobody would miss is not counted", (start) => {
  const session = start().user("No mocks.").run("go build ./...", {
    exitCode: 1,
    output: "a.go:1: undefined: x",
  })
    .edit("/tmp/scratch.go").edit("a.go").run("go vet ./...").edit("a.go").run("go test ./...").reply(
      "A or B?",
    );
  for (
    const words of [
      "A.",
      "yes",
      "the second one",
      "commit and push",
      "Why is the parser slow?",
      "https://example.com/a/b",
    ]
  ) {
    session.user(words).reply("Ok.");
  }
  const [{ files, requests, checks }] = auditsOf(
    session.user("Can you rename the parser?").compact("Work went on."),
  );
  assert.deepEqual([files.lost, requests.total, checks.total], [["a.go"], 2, 0]);
});

const withEffects = (session) =>
  session.user("Ship the refunds.")
    .run('git commit -m "Store event ids"', { output: "[main 7c1e9ab] Store event ids\n 1 file changed" })
    .run("gh pr create --fill", { output: "https://github.com/acme/shop/pull/1627\n" }).reply("Shipped.");

testEachHost("an effect is lost unless its hash, its number or its subject is there", (start) => {
  const lostWith = (summary) =>
    auditsOf(withEffects(start()).compact(summary))[0].effects.lost.map((text) => text.split(" ")[0]);
  assert.deepEqual(["Work went on.", "See 7c1e9ab04f.", "It stores event ids now. PR #1627."].map(lostWith), [
    ["commit", "opened"],
    ["opened"],
    [],
  ]);
});

Deno.test("what a summary retells in nearly the same words is not lost, unlike words strewn over it", () => {
  const lostWith = (summary) =>
    auditsOf(claude().user("Please move the billing reports to the nightly queue.").compact(summary))[0]
      .requests.lost.length;
  assert.equal(lostWith("The user wants reports on billing moved into a queue that runs nightly."), 0);
  assert.equal(lostWith("Billing works.\nReports are slow.\nThe queue is empty.\nNightly builds pass."), 1);
});

Deno.test("a loss is named once, and a brief is supposed for the last 20 compactions only", () => {
  const session = claude();
  for (let n = 0; n < 23; n++) {
    session.user(`Paint shed${n} blue.`).edit(`f${n}.ts`).reply("Done.").compact("Work went on.");
  }
  const audits = auditsOf(session);
  for (const [n, { files, requests, brief_tokens }] of audits.entries()) {
    assert.deepEqual([files.total, files.lost, requests.lost], [n + 1, [`f${n}.ts`], [
      `Paint shed${n} blue.`,
    ]]);
    assert.deepEqual(
      [requests.in_brief, requests.with_brief, brief_tokens === null],
      n < 3 ? [null, null, true] : [n + 1, n + 1, false],
    );
  }
  assert.match(outputOf(session, ["audit"]), /last 20 compactions only/);
});

Deno.test("nothing is called lost where the transcript does not show what was kept", () => {
  const cutOff = firstTurn(claude()).row({ parentUuid: null, type: "system", subtype: "compact_boundary" });
  assert.deepEqual(auditsOf(cutOff).map(({ conclusive, files }) => [conclusive, files.lost]), [[false, []]]);
  const [{ requests, files }] = auditsOf(firstTurn(codex()).row("compacted", { message: "Work went on." }));
  assert.deepEqual([requests.lost, files.lost], [[], ["src/tax.ts"]]);
});

Deno.test("--all counts a compaction once across a branch and a fork, and what the fork adds", () => {
  using box = sandbox();
  const parent = firstTurn(claude()).compact("Work went on.");
  const rows = parent.text().trim().split("\n");
  const [branch, fork] = [claude(), claude()];
  for (const row of rows) branch.raw(row);
  for (const row of rows.slice(rows.findIndex((row) => row.includes("compact_boundary")))) fork.raw(row);
  fork.parent = parent.parent;
  fork.user("Paint the shed.").reply("Painted.").compact("Work went on.");
  for (const session of [parent, branch, fork]) session.saveIn(box.home);
  const { sessions, compactions } = box.json(["audit", "--all", "--json"]);
  assert.deepEqual([sessions, compactions.map(({ requests }) => requests.lost)], [3, [[RULE], [
    "Paint the shed.",
  ]]]);
});

Deno.test("--all leads with lost lines, each with its session, and says what it measures against", () => {
  using box = sandbox();
  const [pinned, shipped] = [claude().user("pin: cents only"), withEffects(codex())];
  for (const session of [pinned, shipped]) session.compact("Work went on.").saveIn(box.home);
  assert.match(
    box.out(["audit", "--all"]),
    new RegExp(
      `pin +cents only\n +claude session ${pinned.id}\n +effect .*codex session ${shipped.id}.*host alone.*own record`,
      "s",
    ),
  );
});

Deno.test("a request is not retold by the quote of a similar one", () => {
  const session = claude().user("Paint the north shed blue.").reply("Done.").user(
    "Paint the south shed blue.",
  )
    .compact('The user said "Paint the south shed blue."').user("Paint the west shed blue.");
  assert.deepEqual(auditsOf(session)[0].requests.lost, ["Paint the north shed blue."]);
});
