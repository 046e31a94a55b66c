import assert from "node:assert/strict";
import { shellWord } from "../../lib/text/plain.ts";
import { claude, oldClaude } from "./support/claude.ts";
import { codexWith } from "./support/codex.ts";
import { machine } from "./support/machine.ts";
import { assertHolds } from "./support/text.ts";

async function asks(session, command) {
  const { events, request } = await session.prompt("Run it.", [claude.steps.shell(command)]);
  assert.ok(request.results.length > 0);
  return events.some(({ type }) => type === "control_request");
}

for (const host of [claude, oldClaude]) {
  for (const folder of [".local/bin", "it's (a*b)"]) {
    Deno.test(`${host.name}: --allow-recall allows recall --own from ${folder}, and nothing else`, async () => {
      await using user = machine(host);
      const binary = shellWord(user.placeBinary(`${folder}/prep-compact`));
      await user.install();
      assert.equal(await asks(await user.open(), `${binary} recall --own gateway`), true);

      await user.install("--allow-recall");
      const session = await user.open();
      assert.equal(await asks(session, `${binary} recall --own staging gateway`), false);
      for (const rest of ["recall --session X gateway", "recall --own a && touch b", "forget --all"]) {
        assert.equal(await asks(session, `${binary} ${rest}`), true, rest);
      }
      assert.equal(await asks(session, `${binary.replace(/\*|bin/, "other")} recall --own gateway`), true);
    });
  }
}

for (const sandbox of ["read-only", "workspace-write"]) {
  Deno.test(`Codex: in its ${sandbox} sandbox, recall runs with no rule and no approval`, async () => {
    await using user = machine(codexWith({ name: "Codex", sandbox, approval: "on-request" }));
    const binary = shellWord(user.placeBinary());
    await user.install("--allow-recall");
    const session = await user.open();
    await session.shell("echo the staging gateway listens on $((8000 + 417))");
    // Nobody answers a request for approval here, so the turn would not end.
    assertHolds(await session.shell(`${binary} recall staging gateway`), "listens on 8417");
  });
}
