import assert from "node:assert/strict";
import { codex } from "../../tools/sessions/codex.ts";
import { firstTurn, live, testOnBothHosts } from "../faults/live_session.ts";
import { sandbox } from "../support/sandbox.ts";
import { replacingAll } from "./candidates.ts";
import { ask, leftBy, printing, provide, receiptsOf } from "./providers.ts";

testOnBothHosts(
  "with no provider, each compaction gets one receipt that names its result",
  async (box, start) => {
    const run = live(box, firstTurn(start()));
    await run.compact();
    run.session.user("Go on.").reply("Done.");
    await run.compact();
    const receipts = receiptsOf(box, run);
    assert.deepEqual(receipts.map(({ provider, outcome }) => [provider, outcome]), [[null, "host"], [
      null,
      "host",
    ]]);
    assert.equal(new Set(receipts.map(({ result_id }) => result_id).filter(Boolean)).size, 2);
    assert.ok(receipts[0].after.items < receipts[0].before.items);
  },
);

for (const on_failure of ["fallback", "fail-closed"]) {
  testOnBothHosts(`under ${on_failure}, retries of one history write one receipt`, async (box, start) => {
    const run = live(box, firstTurn(start()));
    provide(box, "exit 1", { on_failure });
    for (let attempt = 0; attempt < 3; attempt++) await ask(box, run);
    assert.equal(receiptsOf(box, run).length, 1);
  });
}

Deno.test("a refusal of a history that has grown is a new receipt", async () => {
  using box = sandbox();
  const run = live(box, firstTurn(codex()));
  provide(box, "exit 1", { on_failure: "fail-closed" });
  await ask(box, run);
  run.session.user("Go on.");
  await ask(box, run);
  assert.equal(receiptsOf(box, run).length, 2);
});

Deno.test("before a remote compaction a provider gets no text, and may not replace", async () => {
  using box = sandbox();
  const run = live(box, firstTurn(codex({ branch: "taxes" })).user("More.").reply("Shall I round the tax?"));
  const { runtime_receipt: _receipt, ...incomplete } =
    replacingAll(box.json(["items", ...run.select])).hookSpecificOutput;
  provide(box, `cat > request; ${printing(box, { hookSpecificOutput: incomplete })}`);
  await ask(box, run);

  const text = leftBy(box, "request");
  const { path, may, items, item_count } = JSON.parse(text);
  assert.deepEqual({ path, may, items }, { path: "remote_v2", may: ["accept", "reject"], items: [] });
  assert.ok(item_count > 0);
  assert.doesNotMatch(text, /tax|round|npm|shop/i);
  assert.equal(receiptsOf(box, run)[0].reason, "replace_not_allowed");
});

for (const [type, path] of [["compaction_summary", "remote_v1"], ["compaction", "remote_v2"]]) {
  Deno.test(`a record with an encrypted ${type} item is a ${path} compaction`, async () => {
    using box = sandbox();
    const run = live(box, firstTurn(codex()));
    await ask(box, run);
    const encrypted_content = "cipher".repeat(50);
    run.session.row("compacted", { message: "", replacement_history: [{ type, encrypted_content }] });
    const receipts = receiptsOf(box, run);
    const { items } = box.json(["items", ...run.select]);
    assert.deepEqual([receipts.map(({ path }) => path), items.map(({ kind }) => kind)], [[path], ["opaque"]]);
    assert.doesNotMatch(JSON.stringify([receipts, items]), /cipher/);
  });
}
