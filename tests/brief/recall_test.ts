import assert from "node:assert/strict";
import { claude } from "../../tools/sessions/claude.ts";
import { CAN_MOUNT, withMounts } from "../faults/conditions.ts";
import { firstTurn, live, testOnBothHosts } from "../faults/live_session.ts";
import { testEachHost } from "../record/record_of.ts";
import { briefOf, outputOf, reportOf } from "./output_of.ts";

const found = (session, ...words) => reportOf(session, ["recall", ...words]).excerpts;

testEachHost("all the words rank before a rare one, and a rare one before a common one", (start) => {
  const session = start().user("Look.").run("a", { output: "deadlock with an error" }).run("b", {
    output: "a deadlock",
  });
  for (let n = 0; n < 20; n++) session.run("c", { output: `error ${n}` });
  const texts = found(session.compact("Work went on."), "Error", "deadlock", "--limit", "3").map(({ text }) =>
    text
  );
  assert.deepEqual(texts.map((text) => text.match(/deadlock|error/g).join()), [
    "deadlock,error",
    "deadlock",
    "error",
  ]);
});

Deno.test("words are found in text without spaces, also where the transcript spells them as escapes", () => {
  const session = claude().user("請求書の丸め誤差を直してください。").reply("倉庫を見ました。")
    .raw(String.raw`{"type":"user","message":{"role":"user","content":"\u8aa4\u5dee\u306f\u4e8c\u5186"}}`);
  assert.deepEqual(found(session, "誤差").map(({ text }) => text).sort(), [
    "誤差は二円",
    "請求書の丸め誤差を直してください。",
  ]);
});

testEachHost("an excerpt is bounded, and its id or the gate's prints the item whole", (start) => {
  const output = `${"before ".repeat(9000)}needle ${"after ".repeat(9000)}end`;
  const session = start().user("Look.").run("cat log", { output });
  const [{ id, text }] = found(session, "needle");
  assert.ok(text.includes("needle") && text.length < 600);
  assert.equal(reportOf(session, ["items"]).items.at(-1).id, id);
  assert.ok(outputOf(session.compact("Work went on."), ["recall", "--item", id]).includes(output));
});

for (const [name, fence] of [["a clipped paste", "```"], ["clipped prose", ""]]) {
  Deno.test(`the id that the brief gives for ${name} prints all of it`, () => {
    const rows = Array.from({ length: 5000 }, (_, n) => `row ${n}`).join("\n");
    const session = claude().user(`Read this.\n${fence}\n${rows}\n${fence}`).reply("Read.");
    const id = /(?:--item|whole:) (u\w+)/.exec(briefOf(session))?.[1];
    assert.ok(id, "the brief names no item");
    assert.ok(outputOf(session, ["recall", "--item", id]).includes(rows));
  });
}

testEachHost("neither rewound text nor our own brief is found", (start) => {
  const session = start().user("Paint it blue.").reply("Done.").user("Paint it green.").reply("It is green.")
    .rewind().user("Stop there.").compact("Work went on.");
  session.hookContext(briefOf(session));
  assert.deepEqual(found(session, "paint", "green").map(({ text }) => text), ["Paint it blue."]);
});

testOnBothHosts("recall works where the store is read-only", async (box, start) => {
  const run = live(box, firstTurn(start()));
  run.fire("Stop");
  run.session.user("Find the needle.").saveIn(box.home);
  const script = 'mount --bind "$STATE" "$STATE"; mount -o remount,bind,ro "$STATE"; exec "$@"';
  const { status, stdout, stderr } = await withMounts(box, script, {
    args: ["recall", "needle", ...run.select],
  });
  assert.deepEqual([status, stderr], [0, ""]);
  assert.match(stdout, /Find the needle/);
}, { ignore: !CAN_MOUNT });
