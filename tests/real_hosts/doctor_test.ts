import assert from "node:assert/strict";
import { renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { installFirstRelease } from "../setup/first_release.ts";
import { snapshot } from "../setup/snapshot.ts";
import { listHooks, trustHooks } from "./support/app_server.ts";
import { claude, oldClaude } from "./support/claude.ts";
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

for (const host of [claude, oldClaude, codex]) {
  Deno.test(`${host.name}: doctor reads the version, and the host writes nothing for it`, async () => {
    await using user = machine(host);
    user.box.out(["install", "--host", host.id]);
    const before = snapshot(user.box.root);
    assert.match(user.box.out(["doctor"]), /^ok .*: version \d+\.\d+\.\d+: restoring/m);
    assert.deepEqual(snapshot(user.box.root), before);
  });
}

for (const [moved, variable] of [[".codex", true], [".codex", false], [codex.hooksFile, true]]) {
  Deno.test(`Codex: doctor sees trust with ${moved} as a link, ${variable ? "with" : "without"} CODEX_HOME`, async () => {
    await using user = machine(codex);
    const { home, env } = user.box;
    if (variable) env.CODEX_HOME = join(home, ".codex");
    user.box.out(["install", "--host", "codex"]);
    renameSync(join(home, moved), join(home, "dotfiles"));
    symlinkSync(join(home, "dotfiles"), join(home, moved));
    assert.match(JSON.stringify(complaintsOf(user)), /not trusted/);
    await trustHooks(user.place);
    assert.deepEqual(complaintsOf(user), []);
  });
}

Deno.test("Codex: an upgrade from 0.1.0 keeps the trust in every hook, and asks only about the new one", async () => {
  await using user = machine(codex);
  const binary = user.placeBinary();
  installFirstRelease(user.box, binary);
  const file = JSON.parse(user.box.read(codex.hooksFile));
  file.hooks.Stop.push({ hooks: [{ type: "command", command: "date" }] });
  user.box.write(codex.hooksFile, JSON.stringify(file));
  await trustHooks(user.place);

  assert.match(user.box.out(["install", "--host", "codex"], { binary }), /do not run: SubagentStart\./);
  const hooks = await listHooks(user.place);
  assert.equal(hooks.length, 8);
  const untrusted = hooks.filter(({ trustStatus }) => trustStatus !== "trusted");
  assert.deepEqual(untrusted.map(({ eventName }) => eventName), ["subagentStart"]);
});
