import assert from "node:assert/strict";
import { assertHolds } from "../real_hosts/support/text.ts";
import { testHost } from "./support/test_host.ts";
import { claude } from "./support/user.ts";

testHost(claude, async (t, { user, session }) => {
  const { box } = user;
  await t.step(
    "--allow-recall lets the brief's line run unasked in PowerShell, and nothing else",
    async () => {
      await box.out(["install", "--allow-recall"]);
      const [, program] = (await box.out(["brief", "--session", session.id])).match(/run: (.+) recall --own/);
      await session.resume();
      for (const [words, asks] of [["recall --own total", false], ["recall --session X total", true]]) {
        const { events, request } = await session.prompt("Run it.", [
          claude.steps.shell(`${program} ${words}`),
        ]);
        assert.equal(events.some(({ type }) => type === "control_request"), asks, words);
        if (asks) assertHolds(request.results.at(-1).text, "no session 'X'");
      }
    },
  );
  await t.step("a provider is reached through the mod", async () => {
    box.write("AppData/Roaming/prep-compact/refuse.cmd", "@echo not during a release 1>&2\r\n@exit 3\r\n");
    box.configure({ provider: { command: ["./refuse"], on_failure: "fail-closed" } });
    const { requests, shown } = await session.typeCompact();
    assert.deepEqual(requests, []);
    assertHolds(shown.join("\n"), "not during a release");
    box.configure({});
  });
});
