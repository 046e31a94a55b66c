import assert from "node:assert/strict";
import { join } from "node:path";
import { briefIn } from "./support/brief.ts";
import { claude } from "./support/claude.ts";
import { codex, codexWith, remoteCodex } from "./support/codex.ts";
import { gatedSession, OLD_OUTPUT, PIN, PROVIDER_SUMMARY, receiptTrigger } from "./support/gate.ts";
import { machine } from "./support/machine.ts";
import { TRIGGERS } from "./support/session.ts";
import { assertHolds, assertLacks, count } from "./support/text.ts";

const resettingCodex = codexWith({ name: "Codex with token_budget", tokenBudget: true });

function assertReplaced(request) {
  assert.equal(count(request.text, "<prep-compact-summary>"), 1);
  assertHolds(request.text, PROVIDER_SUMMARY);
  assertLacks(request.text, OLD_OUTPUT);
  assertHolds(briefIn(request), PIN, "cart.js");
  assert.deepEqual(request.results.map((result) => result.call), request.calls);
}

const ORDER = {
  claude: ["PostCompact", "SessionStart"],
  codex: ["PreCompact", "PostCompact", "SessionStart"],
};

for (const host of [claude, resettingCodex]) {
  for (const trigger of TRIGGERS) {
    Deno.test(`${host.name}, ${trigger}: a valid candidate replaces the history and survives resuming`, async () => {
      await using user = machine(host);
      const gate = await gatedSession(user, host);
      gate.provide("replace", "fail-closed");
      const { request, summaries, failed } = await gate.session.compact(trigger, "Add a gift wrap option.");
      assert.equal(failed, false);
      assert.deepEqual(summaries, []);
      assertReplaced(request);
      assertHolds(request.text, "Add a gift wrap option.", ...trigger === "mid-turn" ? ["echo working"] : []);
      assert.deepEqual(gate.hookOrder(), ORDER[host.id]);

      await gate.session.resume();
      assertReplaced((await gate.session.prompt("And now?")).request);
      gate.assertReceipts({ trigger: receiptTrigger(trigger), reason: "ok", outcome: "replaced" });
    });
  }

  Deno.test(`${host.name}: words typed mid-turn outlive the replacement of their turn`, async () => {
    await using user = machine(host);
    const gate = await gatedSession(user, host);
    const typed = "Use the blue ribbon for all of them.";
    const meanwhile = () => gate.session.interject(typed);
    await gate.session.prompt("Wrap the gifts.", [{ ...host.steps.shell("echo working"), meanwhile }]);
    await gate.session.chat();
    gate.provide("replace", "fail-closed");
    const { request } = await gate.session.compact("mid-turn");
    assertReplaced(request);
    assertHolds(JSON.stringify(gate.proposals()[0].items.filter((item) => item.kind === "user")), typed);
    assertHolds(briefIn(request), typed);
  });

  Deno.test(`${host.name}: extractive compacts five times with no model call and keeps the user's words`, async () => {
    await using user = machine(host);
    const gate = await gatedSession(user, host, ["--provider", "extractive"]);
    for (const trigger of [...TRIGGERS, "manual", "mid-turn"]) {
      await gate.session.shell("seq 3000");
      await gate.session.chat();
      const { request, summaries } = await gate.session.compact(trigger);
      assert.deepEqual(summaries, []);
      assertHolds(request.text, "<prep-compact-summary>", "Rework the checkout.", PIN);
      assertHolds(briefIn(request), "cart.js");
    }
    gate.assertReceipts(...Array(5).fill({ provider: "extractive", outcome: "replaced" }));
  });
}

Deno.test(`${resettingCodex.name}: an invalid candidate falls back to the reset, with the brief`, async () => {
  await using user = machine(resettingCodex);
  const gate = await gatedSession(user, resettingCodex);
  gate.provide("invalid", "fallback");
  const { request } = await gate.session.compact("mid-turn");
  assertLacks(request.text, OLD_OUTPUT, PROVIDER_SUMMARY);
  assertHolds(briefIn(request), PIN, "Rework the checkout.");
  gate.assertReceipts({ reason: "unknown_item", outcome: "fallback" });
});

Deno.test(`${resettingCodex.name}: under fail-closed an invalid candidate stops the reset`, async () => {
  await using user = machine(resettingCodex);
  const gate = await gatedSession(user, resettingCodex);
  gate.provide("invalid", "fail-closed");
  assertHolds((await gate.session.compact("manual")).request.text, OLD_OUTPUT);
  gate.assertReceipts({ reason: "unknown_item", outcome: "unchanged" });
});

Deno.test("Claude Code: a subagent's compaction is not offered to the provider", async () => {
  await using user = machine(claude);
  const gate = await gatedSession(user, claude);
  gate.provide("replace", "fail-closed");
  const { shell, delegate } = claude.steps;
  const { requests } = await gate.session.prompt("Delegate it.", delegate("Write the tax table."), [
    shell("echo one"),
    { ...shell("echo two"), tokens: claude.tokens.full },
  ]);
  assert.equal(requests.filter((request) => request.summarizes).length, 1);
  assert.deepEqual(gate.proposals(), []);
});

const rolloutsOf = ({ box }) => box.stored(join(box.home, ".codex/sessions"));

for (const host of [codex, remoteCodex]) {
  Deno.test(`${host.name}: compact makes a new thread that resumes and continues the old handoff`, async () => {
    await using user = machine(host);
    const gate = await gatedSession(user, host);
    const old = gate.session;
    await old.prompt("Plan the rest.", [host.steps.todo("Migrate the coupon codes")]);
    await old.prompt("Add a gift wrap option.", [host.steps.shell("echo $((5 * 5))-pears")]);
    await old.quit();
    const before = rolloutsOf(user);

    gate.provide("replace", "fail-closed");
    const calls = user.model.requests.length;
    const { receipt } = user.box.json(["compact", "--session", old.id, "--json"]);
    assert.equal(user.model.requests.length, calls);
    gate.assertReceipts({ path: "local", outcome: "replaced", result_id: receipt.result_id });
    for (const [name, text] of Object.entries(before)) assert.equal(rolloutsOf(user)[name], text);

    const next = await user.open(receipt.result_id);
    const { request } = await next.prompt("Now add gift notes.");
    assertReplaced(request);
    assertHolds(request.text, "Add a gift wrap option.", "25-pears");
    await next.resume();
    assertReplaced((await next.prompt("And now?")).request);

    user.box.out(["forget", "--all"]);
    const [was, is] = [old, next].map(({ id }) => user.box.json(["handoff", "--session", id]));
    const texts = (list) => list.map(({ text }) => text);
    assert.deepEqual(texts(is.requests), [...texts(was.requests), "Now add gift notes.", "And now?"]);
    assert.deepEqual(texts(is.pins), [PIN]);
    assert.deepEqual(texts(is.todos), ["Migrate the coupon codes"]);
    assert.deepEqual(is.files, was.files);
    assert.equal(is.cwd, user.project);

    gate.provide("accept", "fallback");
    assertHolds(briefIn((await next.compact("mid-turn")).request), PIN, "Migrate the coupon codes");
  });
}

Deno.test("Codex: compact makes no thread from a refused candidate", async () => {
  await using user = machine(codex);
  const gate = await gatedSession(user, codex);
  gate.provide("invalid", "fallback");
  await gate.session.quit();
  const before = rolloutsOf(user);
  assert.equal(user.box.run(["compact", "--session", gate.session.id]).status, 1);
  assert.deepEqual(rolloutsOf(user), before);
  gate.assertReceipts({ reason: "unknown_item", outcome: "unchanged" });
});
