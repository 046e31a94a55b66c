import assert from "node:assert/strict";
import { claude } from "./support/claude.ts";
import { codex } from "./support/codex.ts";
import { machine } from "./support/machine.ts";
import { assertHolds, assertLacks } from "./support/text.ts";
import { warningsWhileHigh } from "./support/warnings.ts";

for (const host of [claude, codex]) {
  Deno.test(`${host.name}: the warning reaches the user once a crossing, and never the model`, async () => {
    await using user = machine(host);
    await user.install();
    const session = await user.open();
    const warnings = await warningsWhileHigh(session, host);
    assert.equal(warnings.length, 1, warnings.join("\n"));
    assertHolds(warnings[0], host.skill);
    for (const { text } of user.model.requests) assertLacks(text, `handoff-${session.id}.json`);

    await session.compact("manual");
    assert.equal((await warningsWhileHigh(session, host)).length, 1);
  });
}
