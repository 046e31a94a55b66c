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

/** What became of a session's only thing of some category. */
function fateOf(session, category = "requests") {
  const { total, in_host, lost } = auditsOf(session)[0][category];
  assert.equal(total, 1);
  return in_host ? "kept" : lost.length ? "lost" : "unsure";
}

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

Deno.test("what a summary retells in nearly the same words is kept, and words strewn over it are unsure", () => {
  const fateWith = (summary) =>
    fateOf(claude().user("Please move the billing reports to the nightly queue.").compact(summary));
  assert.equal(fateWith("The user wants reports on billing moved into a queue that runs nightly."), "kept");
  assert.equal(
    fateWith("Billing works.\nReports are slow.\nThe queue is empty.\nNightly builds pass."),
    "unsure",
  );
  assert.equal(fateWith("The code works."), "lost");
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
  using box = sandbox();
  session.saveIn(box.home);
  const all = box.out(["audit", "--all"]);
  assert.match(all, /Gone from the context: 40 things.*where 6 more\s+things/s);
  assert.doesNotMatch(all, /put \d+ back/);
});

Deno.test("nothing is called lost where the transcript does not show what was kept", () => {
  const cutOff = firstTurn(claude()).row({ parentUuid: null, type: "system", subtype: "compact_boundary" });
  assert.deepEqual(auditsOf(cutOff).map(({ conclusive, files }) => [conclusive, files.lost]), [[false, []]]);
  const live = firstTurn(claude());
  const compactMetadata = { preservedMessages: { uuids: [live.parent] } };
  live.row({ parentUuid: null, type: "system", subtype: "compact_boundary", compactMetadata });
  assert.deepEqual(auditsOf(live).map(({ conclusive, files }) => [conclusive, files.lost]), [[false, []]]);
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

Deno.test("a request that a summary rewords or translates is not lost, and is where the summary is silent", () => {
  for (
    const [words, summary] of [
      ["i'd only want i18n checks for the Basket, anything else is junk", "Preference: i18n alone."],
      ["hey, can we leave the legacy exporter lying around for comparison?", "- Legacy path stays working"],
      ["Never use mocks for payments.", "No mocking."],
      ["Always run the tests first.", "Testing comes before all else."],
      ["Bitte die Rechnungen nicht löschen.", "Invoices must stay."],
      ["請求書は絶対に削除しないでください", "Invoices must stay."],
    ]
  ) {
    assert.notEqual(fateOf(claude().user(words).compact(summary)), "lost", words);
    const silent = /[ö請]/.test(words) ? "Das ist fertig." : "Work went on.";
    assert.equal(fateOf(claude().user(words).compact(silent)), "lost", words);
  }
});

Deno.test("an effect or a file that is named in another way is not lost", () => {
  const commit = (subject) =>
    claude().run(`git commit -m "${subject}"`, { output: `[main 7c1e9ab] ${subject}\n 1 file changed` });
  const branch = () =>
    claude().run("git checkout -b ledger", { output: "Switched to a new branch 'ledger'" });
  const file = () => claude().edit("src/rate-limit.ts");
  assert.deepEqual([
    fateOf(branch().compact("## Branch\n`ledger`"), "effects"),
    fateOf(branch().compact("The branch is clean."), "effects"),
    fateOf(commit("PH4: Extract the tariff tables").compact("Completed (PH1-PH9)"), "effects"),
    fateOf(commit("PH4: Extract the tariff tables").compact("Completed some work"), "effects"),
    fateOf(file().compact("Added the RateLimit class."), "files"),
    fateOf(file().compact("The rate is fine."), "files"),
  ], ["kept", "lost", "unsure", "lost", "unsure", "lost"]);
});

Deno.test("remarks, praise and questions without a mark are not requests, and an order beside them is", () => {
  const totalOf = (messages) => {
    const session = claude();
    for (const words of messages) session.user(words).reply("Ok.");
    return auditsOf(session.compact("Work went on.").user("Go on."))[0].requests;
  };
  assert.deepEqual(
    totalOf([
      "why are you reading one page at a time you clown ...",
      "well, i hope the restart didn't scramble your brain",
      "ok, that looks awesome, go ahead and start",
      "where is the limit configured? all i found is defaults",
      "is the cache shared between workers",
      "...famous last words...",
    ]).lost,
    [],
  );
  const orders = [
    "for explain, the rows we print should be limited to that tenant.",
    "the question field must stay optional",
    "that looks awesome, now rename the parser to Lexer",
    "how about you drop the cache and inline the lookup?",
    "Never touch the ledger. Is that clear?",
  ];
  assert.deepEqual(totalOf(orders).lost, orders);
});

Deno.test("a lost line is whole, or shows where it is cut", () => {
  const whole =
    "Rename the billing tables so that each of them carries the tenant's prefix, and keep the views intact.";
  const session = claude().user(whole).reply("Ok.")
    .user(`Is it late? Paint ${"very ".repeat(60)}wide fences.`).compact("Work went on.");
  const [first, second] = auditsOf(session)[0].requests.lost;
  assert.equal(first, whole);
  assert.match(second, /^… Paint very .* very…$/);
  assert.match(outputOf(session, ["audit"]), /views\s+intact\./);
});

Deno.test("the bars of --all count each thing once, and add up to the headline", () => {
  using box = sandbox();
  const [bare, restored] = [claude(), claude().edit("saved.ts").compact("Work went on.")];
  for (const name of ["fence", "gate", "roof"]) {
    bare.user(`Paint the ${name} blue.`).edit(`${name}_paint.ts`).reply("Done.").compact("Work went on.");
  }
  restored.hookContext(briefOf(restored));
  for (const session of [bare, restored]) session.saveIn(box.home);
  const text = box.out(["audit", "--all"]);
  assert.match(text, /Gone from the context: 6 things/);
  assert.match(text, /files +host alone +░+ +0 +0 +4\n +with prep-compact +█+ +4 +0 +0\n/);
  assert.match(text, /requests +host alone +░+ +0 +0 +3\n/);
  assert.match(text, /Of the 7 gone with the host alone, delivered briefs put 1 back/);
  assert.match(text, /3 compactions had no brief/);
  assert.match(outputOf(bare, ["audit"]), /requests +3 +0 +0 +3 +1 +3\n/);
});

Deno.test("--all says when it found no session", () => {
  using box = sandbox();
  assert.match(box.out(["audit", "--all"]), /^No sessions of .* were found/);
});

Deno.test("a list's number, a file's namesake and a word about tests keep nothing", () => {
  const opened = (summary) =>
    claude().user("Go on.").run("gh pr create --fill", { output: "https://github.com/acme/shop/pull/3" })
      .compact(summary);
  assert.equal(fateOf(opened("1. Intent\n2. Files\n3. Errors"), "effects"), "lost");
  assert.equal(fateOf(opened("It went up as #3."), "effects"), "kept");

  const edited = claude().user("Go on.").edit("web/app.ts").edit("web/index.ts").edit("api/index.ts").edit(
    "web/cart.ts",
  );
  const { total, in_summary, in_brief } = auditsOf(edited.compact("The work is in web/index.ts."))[0].files;
  assert.deepEqual([total, in_summary, in_brief], [4, 1, 4]);

  const failed = claude().user("Go on.").run("pytest -q", { exitCode: 1 });
  assert.equal(fateOf(failed.compact("All tests pass, with no failures."), "checks"), "lost");
});
