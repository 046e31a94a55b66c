import { claude, type ClaudeSession } from "./claude.ts";
import { Filler } from "./filler.ts";
import { seeded } from "./random.ts";

// The session and both summaries are model-written. Like real summaries, these keep the recent work
// and lose most of what came before the previous compaction.
const FIRST_SUMMARY = `The user asked: "Add partial refunds to the orders API." Amounts are integer cents.
Added migrations/0042_refunds.sql and src/refunds/refund.ts, and the route in src/api/orders.ts.
The user then asked: "Refunds over 500 euros need a second approver." That is in src/refunds/approval.ts.
Next: finish the approval rule and run the tests.`;

/** What the host writes at the sample's second compaction. */
export const SECOND_SUMMARY =
  `We are adding partial refunds to a shop's API; the model and the route are done.
Current request: "Now handle the provider's refund webhook. It can arrive twice, so make it idempotent."
The handler is src/webhooks/refund_settled.ts, with tests in tests/refund_settled.test.ts. It builds on
src/refunds/refund.ts. One test fails under npm test -- refund. Next: make the handler idempotent.`;

/** Searches the code until the context has grown to `tokens`. */
export function explore(session: ClaudeSession, tokens: number): ClaudeSession {
  const filler = new Filler(seeded(`${session.bytes}`));
  while (session.tokens < tokens) session.run(`rg -n "${filler.task()}"`, { output: filler.log(14_000) });
  return session;
}

/** An afternoon's work on refunds: compacted once, and now between turns with its context nearly full. */
export function sampleSession(cwd?: string): ClaudeSession {
  const session = claude({ id: "5d1c7a52-9e0b-4c1f-8a36-2f7be4d09c11", cwd, branch: "refunds", grows: true });
  session.user(
    "Add partial refunds to the orders API. Do not change the v1 responses: the mobile app parses them.",
  )
    .read("src/api/orders.ts").read("src/db/schema.ts");
  explore(session, 110_000).edit("migrations/0042_refunds.sql", { creates: true }).edit("src/db/schema.ts")
    .edit("src/refunds/refund.ts", { creates: true }).edit("src/api/orders.ts")
    .reply("Partial refunds work. Should a refund of the last item also return the shipping fee?")
    .user("yes, but only within the EU\npin: money is integer cents, never floats");
  explore(session, 240_000).edit("src/refunds/shipping.ts", { creates: true })
    .run("npm test", { output: "Tests: 212 passed" })
    .run('git commit -am "Add partial refunds"', { output: "[refunds 7c1e9ab] Add partial refunds" }).reply(
      "EU orders now get their shipping fee back.",
    )
    .user("Refunds over 500 euros need a second approver.").edit("src/refunds/approval.ts", {
      creates: true,
    });
  explore(session, 366_000).compact(FIRST_SUMMARY).call("Bash", { command: "npm run db:reset" })
    .deny("Never reset that database, QA shares it.");
  explore(session, 130_000).edit("src/refunds/approval.ts").reply(
    "Large refunds now wait for a second approver.",
  )
    .user("Now handle the provider's refund webhook. It can arrive twice, so make it idempotent.")
    .todos({
      "Add the webhook handler": "completed",
      "Ignore a repeated event id": "in_progress",
      "Document refunds in the API guide": "pending",
    })
    .say("Events arrive twice because the provider retries after 8 seconds and our handler takes 11.")
    .agent("Check the other webhooks for the same flaw");
  return explore(session, 300_000).edit("src/webhooks/refund_settled.ts", { creates: true })
    .edit("tests/refund_settled.test.ts", { creates: true })
    .run("npm test -- refund", {
      exitCode: 1,
      output: "FAIL a repeated event refunds once: got 2400, want 1200",
    })
    .reply(
      "The handler is in place, but a repeated event still refunds twice. A lock in memory did not help, as there are three workers.",
    );
}
