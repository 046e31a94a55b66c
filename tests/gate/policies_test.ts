import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { claude } from "../../tools/sessions/claude.ts";
import { codex } from "../../tools/sessions/codex.ts";
import { firstTurn, live, RULE, testOnBothHosts } from "../faults/live_session.ts";
import { sandbox } from "../support/sandbox.ts";
import { answer, replacingAll } from "./candidates.ts";
import { afterReset, ask, leftBy, printing, provide, receiptsOf, turnOnReset } from "./providers.ts";

const PROSE = "The provider's own prose.";
const OUTCOMES = { "fallback": "fallback", "fail-closed": "unchanged" };

function open(box, session) {
  turnOnReset(box);
  const run = live(box, firstTurn(session));
  return { run, valid: replacingAll(box.json(["items", ...run.select]), PROSE) };
}

function lying(candidate) {
  candidate.hookSpecificOutput.runtime_receipt.dropped_or_merged_item_ranges = [];
  return candidate;
}

const MISDEEDS = [
  ["hangs", "timeout", () => "sleep 60", { timeout_ms: 100 }],
  ["cannot start", "provider_failed", () => "", { command: ["./no-such-provider"] }],
  ["crashes", "provider_failed", () => "kill -KILL $$"],
  ["fails after a valid answer", "provider_failed", (box, valid) => `${printing(box, valid)}; exit 3`],
  ["floods its output", "malformed_output", () => "yes"],
  ["prints prose", "malformed_output", () => `echo "${PROSE}"`],
  ["rejects", "rejected", (box) => printing(box, answer({ decision: "reject", reason: PROSE }))],
  ["lies about its ranges", "receipt_mismatch", (box, valid) => printing(box, lying(valid))],
];

async function assertRefused(box, run, { reason, on_failure }) {
  const answered = await ask(box, run);
  const { skip, stopReason, ...rest } = answered;
  if (on_failure === "fallback") assert.deepEqual(answered, {});
  else {
    assert.match(skip ?? stopReason, new RegExp(`${reason}.*"on_failure"`));
    assert.deepEqual(rest, skip ? {} : { continue: false, systemMessage: stopReason });
  }
  const receipts = receiptsOf(box, run);
  assert.deepEqual(receipts.map((receipt) => [receipt.reason, receipt.outcome]), [[
    reason,
    OUTCOMES[on_failure],
  ]]);
  assert.ok(!JSON.stringify(receipts).includes(PROSE));
}

for (const [misdeed, reason, script, settings] of MISDEEDS) {
  testOnBothHosts(`a provider that ${misdeed} is handled as each policy says`, async (_box, start) => {
    await Promise.all(
      Object.keys(OUTCOMES).map(async (on_failure) => {
        using box = sandbox();
        const { run, valid } = open(box, start());
        provide(box, script(box, valid), { on_failure, ...settings });
        await assertRefused(box, run, { reason, on_failure });
      }),
    );
  });
}

for (const on_failure of Object.keys(OUTCOMES)) {
  Deno.test(`under ${on_failure}, a candidate for a history that went on meanwhile is stale`, async () => {
    using box = sandbox();
    const { run, valid } = open(box, codex());
    const more = box.write("more.jsonl", run.session.user("One more thing.").flush());
    provide(box, `cat '${more}' >> '${run.path}'; ${printing(box, valid)}`, { on_failure });
    await assertRefused(box, run, { reason: "stale_history", on_failure });
  });
}

Deno.test("a token count that is written while the provider runs makes nothing stale", async () => {
  using box = sandbox();
  const { run, valid } = open(box, codex());
  const more = box.write("more.jsonl", run.session.usage(30_000).flush());
  provide(box, `cat '${more}' >> '${run.path}'; ${printing(box, valid)}`);
  assert.deepEqual(await ask(box, run), {});
  assert.ok(afterReset(run).includes(PROSE));
});

Deno.test("after a replacement the brief restores what the summary left out", async () => {
  using box = sandbox();
  const { run, valid } = open(box, claude());
  provide(box, printing(box, valid));
  const { messages } = await ask(box, run);
  assert.deepEqual(messages.map(({ role, text }) => [role, text.includes(PROSE)]), [["user", true]]);
  const brief = run.fire("SessionStart");
  assert.ok(brief.includes(RULE) && brief.includes("Fix the rounding test"), brief);
});

Deno.test("the user's words that a replacement holds are not repeated in the brief", async () => {
  using box = sandbox();
  const { run } = open(box, codex());
  box.configure({ provider: { name: "extractive", on_failure: "fallback" } });
  await ask(box, run);
  const context = afterReset(run);
  assert.match(context, /^<prep-compact-summary>.*<prep-compact-brief>/s);
  assert.equal(context.split(RULE).length - 1, 1);
});

for (const [ending, last, reason] of [["answers", "", "ok"], ["hangs", "wait", "timeout"]]) {
  Deno.test(`what a provider forked is ended when it ${ending}`, async () => {
    using box = sandbox();
    const { run, valid } = open(box, codex());
    provide(box, `sleep 600 & echo $! > child; ${printing(box, valid)}; ${last}`, {
      timeout_ms: last ? 700 : 30_000,
    });
    await ask(box, run);
    assert.equal(receiptsOf(box, run)[0].reason, reason);
    const state = spawnSync("ps", ["-o", "stat=", "-p", leftBy(box, "child").trim()], { encoding: "utf8" });
    assert.match(state.stdout.trim(), /^(?:Z.*)?$/);
  });
}

Deno.test("a provider's arguments pass through no shell", async () => {
  using box = sandbox();
  const { run } = open(box, codex());
  provide(box, "", { command: ["/bin/sh", "-c", 'printf %s "$0" > got', "$HOME; *"] });
  await ask(box, run);
  assert.equal(leftBy(box, "got"), "$HOME; *");
});

Deno.test("with user_quotes off, no replacement waits on disk for Codex's reset", async () => {
  using box = sandbox();
  const { run } = open(box, codex());
  box.configure({ user_quotes: false, provider: { name: "extractive", on_failure: "fallback" } });
  await ask(box, run);
  assert.ok(!JSON.stringify(box.stored()).includes(RULE));
  assert.ok(afterReset(run).includes(RULE));
});
