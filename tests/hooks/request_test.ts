import assert from "node:assert/strict";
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
