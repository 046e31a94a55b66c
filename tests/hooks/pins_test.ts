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
