import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { briefIn, partsIn } from "./support/brief.ts";
import { claude } from "./support/claude.ts";
import { codex, remoteCodex } from "./support/codex.ts";
import { gatedSession, OLD_OUTPUT, PIN, PROVIDER_SUMMARY, receiptTrigger } from "./support/gate.ts";
import { machine } from "./support/machine.ts";
import { USELESS_SUMMARY } from "./support/mock_model.ts";
import { TRIGGERS } from "./support/session.ts";
import { assertHolds, assertLacks } from "./support/text.ts";

const HOST_ORDER = {
  claude: ["PreCompact", "SessionStart", "PostCompact"],
  codex: ["PreCompact", "PostCompact", "SessionStart"],
};

/** Takes away what the gate adds to an installation, and nothing else. */
const REMOVE_GATE = {
  claude: ({ box }) => rmSync(join(box.home, ".claude/skills/prep-compact-gate"), { recursive: true }),
  codex({ box }) {
    const { PreCompact: _before, PostCompact: _after, ...hooks } =
      JSON.parse(box.read(codex.hooksFile)).hooks;
    box.write(codex.hooksFile, JSON.stringify({ hooks }));
  },
};

function assertHostCompacted({ request, summaries, failed }) {
  assert.equal(failed, false);
  assert.equal(summaries.length, 1);
  assertHolds(summaries[0].text, OLD_OUTPUT);
  assertLacks(summaries[0].text, USELESS_SUMMARY, PROVIDER_SUMMARY);
  assertHolds(request.text, USELESS_SUMMARY);
  assertLacks(request.text, OLD_OUTPUT, PROVIDER_SUMMARY);
  assertHolds(briefIn(request), PIN);
}

for (const host of [claude, codex, remoteCodex]) {
  const path = host.remote ? "remote_v2" : "local";
  const reasons = {
    hang: "timeout",
    malformed: "malformed_output",
    reject: "rejected",
    invalid: host === claude ? "unknown_item" : "replace_not_allowed",
  };

  for (const trigger of TRIGGERS) {
    const receipt = { host: host.id, path, trigger: receiptTrigger(trigger) };

    Deno.test(`${host.name}, ${trigger}: when the provider accepts, the host compacts`, async () => {
      await using user = machine(host);
      const gate = await gatedSession(user, host);
      gate.provide("accept", "fail-closed");
      assertHostCompacted(await gate.session.compact(trigger));
      assert.deepEqual(gate.hookOrder(), HOST_ORDER[host.id]);
      gate.assertReceipts({ ...receipt, decision: "accept", reason: "ok", outcome: "host" });

      const [proposal, ...others] = gate.proposals();
      assert.deepEqual(others, []);
      assert.equal(proposal.may.includes("replace"), host === claude);
      if (host.remote) assertLacks(JSON.stringify(proposal), OLD_OUTPUT, PIN);
      else assertHolds(JSON.stringify(proposal.items), OLD_OUTPUT, PIN);
    });

    Deno.test(`${host.name}, ${trigger}: an invalid candidate falls back to the host's compaction`, async () => {
      await using user = machine(host);
      const gate = await gatedSession(user, host);
      gate.provide("invalid", "fallback");
      assertHostCompacted(await gate.session.compact(trigger));
      assert.deepEqual(gate.hookOrder(), HOST_ORDER[host.id]);
      gate.assertReceipts({ ...receipt, reason: reasons.invalid, outcome: "fallback" });
    });

    for (const [behaviour, reason] of Object.entries(reasons)) {
      Deno.test(`${host.name}, ${trigger}: under fail-closed, ${reason} leaves the history unchanged`, async () => {
        await using user = machine(host);
        const gate = await gatedSession(user, host);
        gate.provide(behaviour, "fail-closed");
        const { request, summaries, shown } = await gate.session.compact(trigger);
        assert.deepEqual(summaries, []);
        assertHolds(request.text, OLD_OUTPUT);
        assert.deepEqual(partsIn(request.text), []);
        assertHolds(shown.join("\n"), reason);
        gate.assertReceipts({ ...receipt, reason, outcome: "unchanged" });

        // Codex ends a turn whose compaction is refused, so the history shows only in a later summary request.
        gate.provide("accept", "fail-closed");
        const { requests } = await gate.session.typeCompact();
        assertHostCompacted({ ...await gate.session.prompt("Carry on."), summaries: requests });
      });
    }

    Deno.test(`${host.name}, ${trigger}: with no provider the requests equal those without the gate`, async () => {
      async function requestsOf(withGate) {
        await using user = machine(host);
        await user.install();
        if (!withGate) REMOVE_GATE[host.id](user);
        const session = await user.open();
        await session.prompt(`pin: ${PIN}\nRework the checkout.`);
        await session.chat();
        assert.equal((await session.compact(trigger)).summaries.length, 1);
        if (withGate) {
          const { receipts } = user.box.json(["receipts", "--session", session.id, "--json"]);
          assert.deepEqual(receipts.map(({ outcome }) => outcome), ["host"]);
        }
        return user.model.requests.map(({ history }) =>
          withoutChance(JSON.stringify(history, null, 1), user)
        );
      }
      assert.deepEqual(await requestsOf(true), await requestsOf(false));
    });
  }

  Deno.test(`${host.name}: a retry of the same history writes one receipt`, async () => {
    await using user = machine(host);
    const gate = await gatedSession(user, host);
    gate.provide("reject", "fail-closed");
    for (let tries = 0; tries < 3; tries++) assert.deepEqual((await gate.session.typeCompact()).requests, []);
    gate.assertReceipts({ reason: "rejected", outcome: "unchanged" });
  });
}

/** Blanks what differs between any two runs: the folder, ids and timings. */
function withoutChance(text, { box }) {
  return text.replaceAll(box.root.split("-").at(-1), "ROOT")
    .replace(/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g, "UUID")
    .replace(/Chunk ID: \w+|Wall time: [\d.]+|"create_time": [\d.]+/g, "");
}
