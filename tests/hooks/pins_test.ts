import assert from "node:assert/strict";
import { live, testOnBothHosts } from "../faults/live_session.ts";

function answerTo(run, prompt) {
  const { systemMessage = "", ...rest } = JSON.parse(
    run.fire("UserPromptSubmit", { extra: { prompt } }) || "{}",
  );
  assert.deepEqual(rest, {});
  return systemMessage;
}

testOnBothHosts(
  "a pin is acknowledged, even in the first prompt, and one inside a paste is not",
  (box, start) => {
    const session = start();
    const run = {
      fire: (event, { extra }) =>
        box.hook(session.host, session.payload(event, session.pathIn(box.home), extra)),
    };
    assert.match(answerTo(run, "Add tax.\npin: cents only"), /Pinned "cents only"/);
    assert.equal(answerTo(run, "See:\n```\npin: 17\n```"), "");
  },
);

testOnBothHosts("unpin names the pin that it ends, or says why it ends none", (box, start) => {
  const run = live(
    box,
    start().user("pin: prices in cents").reply("Ok.").user("pin: prices exclude tax").reply("Ok."),
  );
  assert.match(answerTo(run, "unpin: cents"), /Unpinned "prices in cents"/);
  assert.match(answerTo(run, "unpin: prices"), /Nothing was unpinned.*2 pins/);
  assert.match(answerTo(run, "unpin: euros"), /Nothing was unpinned.*no pin/);
});

testOnBothHosts("a pin and a warning at the same prompt both reach the user", (box, start) => {
  const run = live(box, start().user("Go.").usage(300_000));
  assert.match(answerTo(run, "pin: cents only"), /Pinned "cents only".*300k tokens/);
});

testOnBothHosts(
  "each of a run of pin lines counts, and a line that only looks like one gets a word",
  (box, start) => {
    const run = live(box, start().user("pin: tabs\npin: cents\npin: no lodash\nAdd tax.").reply("Ok."));
    assert.deepEqual(run.handoff().pins.map(({ text }) => text), ["tabs", "cents", "no lodash"]);
    for (
      const prompt of ["- pin: cents only", "Add tax.\npin: cents only\nThen ship it.", "**Pin:** cents only"]
    ) {
      assert.match(answerTo(run, prompt), /Not taken as a pin/);
    }
  },
);

testOnBothHosts(
  "with too many pins the newest and the current request stay, and the notice says so",
  (box, start) => {
    const session = start();
    for (let n = 0; n < 300; n++) {
      session.user(`pin: rule ${n} ${"holds for every module ".repeat(8)}`)
        .reply("Ok.");
    }
    const run = live(box, session.user("Now paint the shed.").edit("shed.ts").compact("Work went on."));
    const { systemMessage } = JSON.parse(run.fire("SessionStart"));
    const brief = box.out(["brief", ...run.select]);
    assert.match(brief, /rule 299 .*Now paint the shed/s);
    const shown = brief.match(/^- rule/gm).length;
    assert.match(systemMessage, new RegExp(`${shown} pins.* ${300 - shown} older pins did not fit`));
  },
);
