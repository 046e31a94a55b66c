import assert from "node:assert/strict";
import { shellWord } from "../../lib/text/plain.ts";
import { briefIn } from "./support/brief.ts";
import { claude } from "./support/claude.ts";
import { codex, codexWith } from "./support/codex.ts";
import { machine } from "./support/machine.ts";
import { assertHolds, assertLacks } from "./support/text.ts";

const readOnlyCodex = codexWith({ name: "Codex in its read-only sandbox", sandbox: "read-only" });

for (const host of [claude, codex, readOnlyCodex]) {
  Deno.test(`${host.name}: the recall command in the brief gets dropped output back in the agent's shell`, async () => {
    await using user = machine(host);
    user.placeBinary();
    await user.install();
    const session = await user.open();
    await session.shell("echo the staging gateway listens on $((8000 + 417))");
    await session.chat();
    const { request } = await session.compact("mid-turn");
    assertLacks(request.text, "listens on 8417");

    const [, command] = briefIn(request).match(/run: (.+ recall .*?)WORDS/) ?? [];
    assert.ok(command, briefIn(request));
    assertHolds(await session.shell(`${command} staging gateway`), "listens on 8417");

    const canWrite = (await session.shell('touch "$HOME/mark" && echo $((6 * 7))-written')).includes(
      "42-written",
    );
    assert.equal(canWrite, host !== readOnlyCodex);
  });
}

for (const host of [claude, readOnlyCodex]) {
  Deno.test(`${host.name}: recall --own finds the agent's own output, and search finds both sessions`, async () => {
    await using user = machine(host);
    const binary = shellWord(user.placeBinary());
    await user.install("--allow-recall");
    const other = await user.open();
    await other.shell("echo the live gateway listens on $((9000 + 555))");
    const session = await user.open();
    await session.shell("echo the staging gateway listens on $((8000 + 417))");
    const recalled = await session.shell(`${binary} recall --own gateway`);
    assertHolds(recalled, "listens on 8417");
    assertLacks(recalled, "9555");

    const found = (words) =>
      user.box.json(["search", words, "--json"], { cwd: user.project }).sessions.map(({ id }) => id);
    assert.deepEqual(found("staging gateway"), [session.id]);
    assert.deepEqual(found("gateway").sort(), [session.id, other.id].sort());
  });
}

Deno.test("Codex: a thread's name is its session's title", async () => {
  await using user = machine(codex);
  const session = await user.open();
  await session.chat();
  await session.call("thread/name/set", { name: "Mend the gateway" });
  assert.equal(user.box.json(["sessions", "--json"]).sessions[0].title, "Mend the gateway");
});
