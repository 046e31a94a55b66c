import assert from "node:assert/strict";
import { listHooks, trustHooks } from "./support/app_server.ts";
import { claude } from "./support/claude.ts";
import { codex } from "./support/codex.ts";
import { machine } from "./support/machine.ts";

const complaintsOf = (user) =>
  JSON.parse(user.box.run(["doctor", "--json"]).stdout).findings.filter(({ level }) =>
    ["warning", "error"].includes(level)
  );

Deno.test("Codex: doctor agrees with hooks/list on trust, before it, after it and after an edit", async () => {
  await using user = machine(codex);
  async function assertTrust(statuses, warns) {
    const hooks = await listHooks(user.place);
    assert.deepEqual(new Set(hooks.map((hook) => hook.trustStatus)), new Set(statuses));
    const complaints = complaintsOf(user);
    assert.equal(/trust/i.test(JSON.stringify(complaints)), warns, JSON.stringify(complaints));
  }

  user.box.out(["install", "--host", "codex"]);
  await assertTrust(["untrusted"], true);

  await trustHooks(user.place);
  await assertTrust(["trusted"], false);

  user.box.out(["install", "--host", "codex"]);
  await assertTrust(["trusted"], false);

  const edited = JSON.parse(user.box.read(codex.hooksFile));
  edited.hooks.Stop[0].hooks[0].timeout = 77;
  user.box.write(codex.hooksFile, JSON.stringify(edited));
  await assertTrust(["trusted", "modified"], true);
});

for (const host of [claude, codex]) {
  Deno.test(`${host.name}: doctor has no complaint after a session with a compaction`, async () => {
    await using user = machine(host);
    await user.install();
    const session = await user.open();
    await session.chat();
    await session.compact("manual");
    assert.deepEqual(complaintsOf(user), []);
  });
}
