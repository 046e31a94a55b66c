import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { claude } from "../../tools/sessions/claude.ts";
import { codex } from "../../tools/sessions/codex.ts";
import { firstTurn, RULE } from "../faults/live_session.ts";
import { testEachHost } from "../record/record_of.ts";
import { sandbox } from "../support/sandbox.ts";
import { briefOf, outputOf, reportOf } from "./output_of.ts";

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
