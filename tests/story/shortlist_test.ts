import assert from "node:assert/strict";
import { Filler } from "../../tools/sessions/filler.ts";
import { seeded } from "../../tools/sessions/random.ts";
import { live, testOnBothHosts } from "../faults/live_session.ts";

const RULE = "Never use lodash in this project.";
const PLAIN_RULE = "The mobile app parses the v1 responses byte by byte, so never rename their fields.";

function chat(run, turns) {
  const filler = new Filler(seeded(`${run.session.bytes}`));
  for (let turn = 0; turn < turns; turn++) run.session.user(filler.prose(1500)).reply(filler.prose(2500));
  run.fire("Stop");
}

testOnBothHosts("a story of megabytes is told from a shortlist, just as from a cold read", (box, start) => {
  const run = live(box, start());
  const [warm, cold] = [run.select, ["--transcript", run.path]].map((select) => () =>
    box.out(["brief", ...select])
  );
  chat(run, 10);
  run.session.user(RULE).reply("Noted.").user(PLAIN_RULE).reply("Noted.");
  chat(run, 150);
  run.session.user("ok, use lodash").reply("Noted.");
  for (let round = 0; round < 3; round++) chat(run, 80);
  assert.ok(Object.keys(box.stored()).some((name) => name.endsWith("shortlist")));

  const brief = warm();
  assert.equal(brief, cold());
  assert.ok(brief.includes(PLAIN_RULE));
  assert.ok(!brief.includes(RULE) || brief.indexOf("ok, use lodash") > brief.indexOf(RULE));
  assert.equal(run.handoff().requests.length, 403);

  run.session.rewind(200).user("Start over.").reply("Ok.");
  chat(run, 210);
  assert.equal(warm(), cold());
  box.configure({ user_quotes: false });
  run.fire("Stop");
  assert.doesNotMatch(JSON.stringify(box.stored()), /mobile app/);
});
