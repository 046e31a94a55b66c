import assert from "node:assert/strict";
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
