import assert from "node:assert/strict";
import { join } from "node:path";
import { ROOT } from "../../tools/compile.ts";
import { opencode } from "../../tools/sessions/opencode.ts";
import { pi } from "../../tools/sessions/pi.ts";
import { sandbox } from "../support/sandbox.ts";

for (const start of [pi, opencode]) {
  for (const user_quotes of [true, false]) {
    Deno.test(`${start.name}, user_quotes ${user_quotes}: the brief after a summary tells of that moment, whenever it is asked for`, () => {
      using box = sandbox();
      box.configure({ user_quotes });
      const session = start().user("Add the walrus tax.").edit("a.ts");
      const ask = () =>
        JSON.parse(box.hook(session.host, session.payload("Restore", session.saveIn(box.home))) || "{}");
      assert.deepEqual(ask(), {});
      session.compact("A summary.");
      const { context, notice } = ask();
      assert.match(context, /## Current request.*\n- Add the walrus tax/);
      assert.match(notice, /restored/);
      session.reply("Added.").user("Paint the shed.").edit("shed.ts");
      assert.deepEqual(ask(), { context });
      assert.equal(JSON.stringify(box.stored()).includes("walrus"), user_quotes);

      box.out(["forget", "--session", session.id]);
      assert.doesNotMatch(JSON.stringify(box.stored()), /walrus/);
      assert.equal(ask().context, context);
      session.compact("Another summary.");
      assert.match(ask().context, /Paint the shed/);
    });
  }
}

Deno.test("a brief from a reading that ran out of time is not kept", async () => {
  using box = sandbox();
  const session = opencode().user("Go.").agent("Scan").agentDone("Scan").compact("A summary.");
  const agent = opencode({ id: session.agentId("Scan"), parent: session.id }).user("Scan.");
  for (let step = 0; step < 40; step++) agent.read("a.ts");
  agent.edit("tax.ts").saveIn(box.home);
  const payload = session.payload("Restore", session.saveIn(box.home));

  // No test can wait out the binary's 45 seconds, so this one runs its source with none.
  const hurried = box.write(
    "hurried.ts",
    `import { hooks } from "${import.meta.resolve("../../lib/hosts/opencode/hooks.ts")}";
     import { runHook } from "${import.meta.resolve("../../lib/hooks/run_hook.ts")}";
     hooks.patienceMs = -1;
     await runHook(["opencode"]);`,
  );
  const args = ["run", "-A", "--no-check", "--config", join(ROOT, "deno.json"), hurried];
  const { stdout } = await box.start(args, { binary: Deno.execPath(), input: JSON.stringify(payload) }).done;
  const [first, second] = [stdout, box.hook("opencode", payload)].map((text) => JSON.parse(text));
  assert.deepEqual([first.incomplete, second.incomplete], [true, undefined]);
  assert.match(first.context, /not read yet/);
  assert.match(second.context, /tax\.ts/);
});

Deno.test("pi and OpenCode: with automatic compaction turned off, the point is where the window is full", () => {
  using box = sandbox();
  box.write(".pi/agent/settings.json", '{"compaction":{"enabled":false}}');
  box.write(".config/opencode/opencode.json", '{"compaction":{"auto":false}}');
  for (const session of [pi(), opencode()]) {
    const path = session.user("Go.").reply("Done.").saveIn(box.home);
    box.hook(session.host, session.payload("Stop", path, { window: 128_000, limit: { context: 128_000 } }));
    const { compaction_point, auto_compaction } = box.json(["status", "--session", session.id, "--json"]);
    assert.deepEqual([compaction_point, auto_compaction], [128_000, false]);
  }
});
