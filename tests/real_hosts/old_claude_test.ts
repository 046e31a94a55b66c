import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { briefIn } from "./support/brief.ts";
import { claude, oldClaude } from "./support/claude.ts";
import { machine } from "./support/machine.ts";
import { TRIGGERS } from "./support/session.ts";
import { assertHolds } from "./support/text.ts";

const PIN = "leave the legacy tables alone";

for (const route of ["install", "installPlugin"]) {
  Deno.test(`${oldClaude.name}: after ${route}, prompts pass, and each compaction is steered and restored`, async () => {
    await using user = machine(oldClaude);
    user.placeBinary();
    await user[route]();
    const session = await user.open();
    const { request } = await session.prompt(`pin: ${PIN}\nRework the checkout.`);
    assertHolds(request.text, "Rework the checkout.");
    for (const trigger of TRIGGERS) {
      await session.chat();
      const { request, summaries } = await session.compact(trigger);
      assertHolds(summaries[0].text.split("Additional Instructions:")[1], "goal", "next", "decisions");
      assertHolds(briefIn(request), PIN);
    }
    assert.match(user.box.out(["doctor"]), /version 2\.1\.100: restoring and steering work/);
  });
}

for (const host of [claude, oldClaude]) {
  Deno.test(`${host.name}: a binary that is gone or damaged blocks neither a prompt nor a compaction`, async () => {
    await using user = machine(host);
    const binary = user.placeBinary();
    await user.install();
    rmSync(binary);
    const session = await user.open();
    assertHolds((await session.prompt("Rework the checkout.")).request.text, "Rework the checkout.");
    user.box.write(".local/bin/prep-compact", "<html>(Not Found)</html>\n", 0o755);
    const { request, summaries, failed } = await session.compact("manual");
    assert.deepEqual([summaries.length, failed], [1, false]);
    assertHolds(request.text, "Carry on.");
  });
}
