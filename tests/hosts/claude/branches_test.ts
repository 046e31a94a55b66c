import assert from "node:assert/strict";
import { claude } from "../../../tools/sessions/claude.ts";
import { actions, recordOf, texts } from "../../record/record_of.ts";

Deno.test("parallel tool calls branch the tree and are all kept", () => {
  const session = claude().user("Edit both.");
  const calls = ["a.ts", "b.ts"].map((name) => {
    const { parent, lastCall } = session.call("Edit", { file_path: `/home/dev/shop/${name}` });
    return { parent, lastCall };
  });
  for (const { parent, lastCall } of calls.reverse()) Object.assign(session, { parent }).result({}, lastCall);
  const record = recordOf(session.reply("Done.").user("Thanks."));
  assert.deepEqual(actions(record), { "a.ts": "edited", "b.ts": "edited" });
  assert.deepEqual(texts(record.requests), ["Edit both.", "Thanks."]);
});

Deno.test("a rewind reaches back over a long turn and a compaction", () => {
  const session = claude().user("one").reply("1").user("two");
  for (let file = 0; file < 100; file++) session.read(`${file}.ts`);
  session.compact("A summary.").reply("2").rewind().user("three");
  const { requests, compactions } = recordOf(session);
  assert.deepEqual(texts(requests), ["one", "three"]);
  assert.deepEqual(compactions, []);
});

for (const reads of [1, 100]) {
  Deno.test(`a fork that replays its parent of ${reads} reads counts each thing once`, () => {
    const session = claude().user("Add tax.").agent("scan");
    for (let file = 0; file < reads; file++) session.read(`${file}.ts`);
    session.compact("A summary.").reply("Done.");
    const once = recordOf(session);
    for (const line of session.text().trimEnd().split("\n")) session.raw(line);
    const twice = recordOf(session.user("Go on."));
    assert.deepEqual(texts(twice.requests), ["Add tax.", "Go on."]);
    for (const key of ["agents", "tools", "compactions"]) assert.deepEqual(twice[key], once[key], key);
  });
}
