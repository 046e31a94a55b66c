import assert from "node:assert/strict";
import { dirname } from "node:path";
import { codex as codexSession } from "../../tools/sessions/codex.ts";
import { programNamed } from "./support/machine.ts";
import { testHost } from "./support/test_host.ts";
import { codex } from "./support/user.ts";

testHost(codex, async (t, { user: { box } }) => {
  await t.step("compact starts a Codex that is a .cmd file, as npm installs it", async () => {
    box.write("npm & co/codex", "#!/bin/sh\n");
    const PATH = dirname(box.write("npm & co/codex.cmd", '@"%REAL_CODEX%" %*\r\n'));
    const long = codexSession({ cwd: box.project });
    for (let turn = 0; turn < 8; turn++) {
      long.user(`Look at step ${turn}.`).run("ls", { output: "file\n".repeat(3000) }).reply("Done.");
    }
    long.saveIn(box.home);
    const options = { env: { PATH, REAL_CODEX: programNamed("codex.exe") } };
    const said = await box.out(["compact", "--session", long.id, "--provider", "extractive"], options);
    const [, id] = said.match(/codex resume (\S+)/);
    assert.match(await box.out(["brief", "--session", id]), /Look at step 0/);
  });
});
