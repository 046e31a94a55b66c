import assert from "node:assert/strict";
import { appendFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ask, provide } from "../gate/providers.ts";
import { firstTurn, live, requestsOf, RULE, testOnBothHosts } from "./live_session.ts";

const CONFIG = ".config/prep-compact/config.jsonc";

const DAMAGE = {
  "emptied": () => "",
  "cut in half": (text) => text.slice(0, text.length / 2),
  "zeroed": (text) => "\0".repeat(text.length),
  "of the wrong shape": () => '{"version":1,"requests":7}\n',
  "null": () => "null\n",
};

for (const [name, damage] of Object.entries(DAMAGE)) {
  testOnBothHosts(`any stored file that is ${name} costs nothing`, async (box, start) => {
    const run = live(box, firstTurn(start()));
    run.fire("Stop");
    await run.compact();
    for (const file of Object.keys(box.stored())) {
      const text = box.stored()[file];
      if (text === undefined) continue;
      writeFileSync(join(box.state, file), damage(text));
      run.session.user(`Go on after ${file}.`).edit("src/tax.ts").reply("Done.");
      run.fire("Stop");
      assert.equal(requestsOf(run.stored()).at(-1), `Go on after ${file}.`);
      run.assertNothingLost();
    }
    assert.ok((await run.compact()).includes(RULE));
  });
}

testOnBothHosts(
  "a rewind still works after all that is stored beside the handoff is emptied",
  (box, start) => {
    const run = live(box, firstTurn(start()).user("Drop the table.").reply("Dropped."));
    run.fire("Stop");
    for (const file of Object.keys(box.stored())) {
      if (!file.startsWith("handoff-")) writeFileSync(join(box.state, file), "");
    }
    run.session.rewind().user("Keep the table.").reply("Kept.");
    assert.deepEqual(requestsOf(run.handoff()), [RULE, "Keep the table."]);
  },
);

testOnBothHosts("a torn line in the receipt log costs no other receipt", async (box, start) => {
  const run = live(box, firstTurn(start()));
  const receipts = () => box.json(["receipts", "--json", ...run.select]).receipts;
  await run.compact();
  run.session.user("Go on.").reply("Done.");
  run.fire("Stop");
  const [first] = receipts();
  const log = Object.keys(box.stored()).find((name) => name.includes("receipts"));
  appendFileSync(join(box.state, log), 'null\n{"version":1,"time":"20');

  await run.compact();
  run.session.user("And again.").reply("Done.");
  run.fire("Stop");
  assert.equal(receipts().length, 2);
  assert.deepEqual(receipts()[0], first);
});

const BROKEN_SETTINGS = {
  "a bad value": ['{ "user_quotes": false, "keep_days": "soon" }', /keep_days/],
  "an unknown key": ['{ "user_qoutes": false }', /user_qoutes/],
  "a syntax error": ['{\n"user_quotes": fal', /config\.jsonc/],
};

for (const [name, [text, cause]] of Object.entries(BROKEN_SETTINGS)) {
  testOnBothHosts(
    `settings with ${name} stop commands, and hooks keep the last good ones`,
    async (box, start) => {
      box.configure({ user_quotes: false });
      const run = live(box, firstTurn(start()));
      run.fire("Stop");
      box.write(CONFIG, text);

      const { status, stdout, stderr } = box.run(run.select);
      assert.deepEqual([status, stdout], [1, ""]);
      assert.match(stderr, cause);
      assert.match(box.run(["doctor"]).stdout, cause);

      run.session.user("The merger is confidential.").edit("src/later.ts").reply("Done.");
      run.fire("Stop");
      assert.ok(run.stored().files.some(({ path }) => path.endsWith("later.ts")));
      assert.ok((await run.compact()).includes(RULE));
      assert.doesNotMatch(JSON.stringify(box.stored()), /merger|leave the ledger/);
    },
  );
}

testOnBothHosts("settings that were never good do not stop the brief", async (box, start) => {
  box.write(CONFIG, "{{{");
  assert.ok((await live(box, firstTurn(start())).compact()).includes(RULE));
});

testOnBothHosts("a dangling link in the settings' place keeps the last good ones", (box, start) => {
  box.configure({ user_quotes: false });
  const run = live(box, firstTurn(start()));
  run.fire("Stop");
  rmSync(join(box.home, CONFIG));
  symlinkSync("/nowhere/config.jsonc", join(box.home, CONFIG));
  run.session.user("The merger is confidential.").reply("Done.");
  run.fire("Stop");
  assert.doesNotMatch(JSON.stringify(box.stored()), /merger/);
  assert.match(box.run(["doctor"]).stdout, /config\.jsonc/);
});

testOnBothHosts(
  "a state folder that cannot be read stops neither restoring nor fail-closed",
  async (box, start) => {
    // A loop of links binds root too.
    box.write(".local/state/other", "");
    symlinkSync(box.state, box.state);
    const run = live(box, firstTurn(start()));
    assert.ok((await run.compact()).includes(RULE));
    provide(box, "exit 3", { on_failure: "fail-closed" });
    assert.match(JSON.stringify(await ask(box, live(box, firstTurn(start())))), /"skip"|"continue":false/);
  },
);

testOnBothHosts("a looping link among the transcripts stops no listing", (box, start) => {
  const run = live(box, firstTurn(start()).compact("Work went on."));
  const loop = run.path.replace(/.{4}\.jsonl$/, "ffff.jsonl");
  symlinkSync(loop, loop);
  assert.deepEqual(box.json(["sessions", "--json"]).sessions.map(({ id }) => id), [run.session.id]);
  box.out(["audit", "--all"]);
  assert.match(box.run(["doctor"]).stdout, /^ok .*transcript/m);
});
