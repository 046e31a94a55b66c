import assert from "node:assert/strict";
import { sandbox } from "../support/sandbox.ts";
import { recordOf, testEachHost, texts } from "./record_of.ts";

const BODY = "Zq7".repeat(12);
const TOKEN = ["ghp", BODY].join("_");

testEachHost("a token reaches neither the handoff nor the store, wherever it was written", (start) => {
  using box = sandbox();
  const session = start({ branch: TOKEN }).user(`pin: deploy with ${TOKEN}`).midTurn(`or ${TOKEN}`)
    .todos({ [`Rotate ${TOKEN}`]: "pending" }).agent(TOKEN).edit(`keys/${TOKEN}.txt`)
    .run(`GH=${TOKEN} npm test`, { exitCode: 1, output: `error: bad credentials ${TOKEN}` })
    .reply(`Shall I revoke ${TOKEN}?`);
  const path = session.saveIn(box.home);
  box.hook(session.host, session.payload("Stop", path));
  const printed = box.out(["handoff", "--session", session.id]);
  assert.deepEqual(texts(JSON.parse(printed).pins), ["deploy with [redacted]"]);
  const stored = box.stored();
  assert.ok(`handoff-${session.id}.json` in stored);
  for (const [name, text] of Object.entries({ printed, ...stored })) {
    assert.doesNotMatch(text, new RegExp(BODY, "i"), name);
  }
});

testEachHost("commit hashes and UUIDs are not taken for secrets", (start) => {
  const request = `Revert ${"3f9a1c07".repeat(5)} for order ${crypto.randomUUID()}.`;
  assert.deepEqual(texts(recordOf(start().user(request)).requests), [request]);
});
