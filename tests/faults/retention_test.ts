import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { firstTurn, live, testOnBothHosts } from "./live_session.ts";

const DAY = 86_400_000;

/** A session that has been through every hook, and so has every kind of stored file. */
async function recorded(box, session) {
  const run = live(box, session.usage(600_000));
  run.fire("Stop");
  run.fire("UserPromptSubmit");
  await run.compact();
  session.user("Go on.").usage(600_000).reply("Done.");
  run.fire("Stop");
  run.fire("UserPromptSubmit");
  return run;
}

const entriesOf = (box) => readdirSync(box.state, { recursive: true }).sort();

/** The files and folders that name a session, in their own name or in their text. */
function tracesOf(box, { session }) {
  const texts = box.stored();
  return entriesOf(box).filter((name) => `${name} ${texts[name]}`.includes(session.id));
}

function age(box, days, names = entriesOf(box)) {
  const time = new Date(Date.now() - days * DAY);
  for (const name of names) utimesSync(join(box.state, name), time, time);
}

const AGES = [[{}, 29, true], [{}, 31, false], [{ keep_days: 90 }, 31, true], [{ keep_days: 2 }, 3, false]];

for (const [settings, days, kept] of AGES) {
  const name = `records of ${days} days are ${kept ? "kept" : "pruned"} with settings ${
    JSON.stringify(settings)
  }`;
  testOnBothHosts(name, async (box, start) => {
    box.configure(settings);
    const old = await recorded(box, firstTurn(start()));
    const before = tracesOf(box, old);
    age(box, days);
    const fresh = live(box, firstTurn(start()));
    fresh.fire("Stop");
    assert.deepEqual(tracesOf(box, old).filter((name) => before.includes(name)), kept ? before : []);
    assert.ok(existsSync(fresh.record) && existsSync(old.path));
  });
}

testOnBothHosts("pruning runs at most once a day", async (box, start) => {
  const old = await recorded(box, firstTurn(start()));
  age(box, 31, tracesOf(box, old).filter((name) => name.includes(old.session.id)));
  live(box, firstTurn(start())).fire("Stop");
  assert.ok(existsSync(old.record));
});

testOnBothHosts(
  "forget leaves nothing of a session, even in the error log, and all of another",
  async (box, start) => {
    const other = await recorded(box, start().user("Paint the shed.").reply("Painted."));
    const run = await recorded(box, firstTurn(start()));
    const folder = join(box.home, run.session.id);
    mkdirSync(folder);
    run.fire("Stop", { extra: { transcript_path: folder } });
    const transcript = readFileSync(run.path);
    const others = tracesOf(box, other);
    box.out(["forget", ...run.select]);
    assert.deepEqual(tracesOf(box, run), []);
    assert.doesNotMatch(JSON.stringify(box.stored()), /ledger alone|tax\.ts/);
    assert.deepEqual(tracesOf(box, other), others);
    assert.deepEqual(readFileSync(run.path), transcript);
  },
);

testOnBothHosts("pruning and forget --all spare files that are not ours", async (box, start) => {
  box.write(".local/state/prep-compact/thesis.txt", "mine");
  await recorded(box, firstTurn(start()));
  age(box, 31);
  const run = await recorded(box, firstTurn(start()));
  box.out(["forget", "--all"]);
  assert.deepEqual(tracesOf(box, run), []);
  assert.equal(box.stored()["thesis.txt"], "mine");
});

testOnBothHosts("files that are only named like ours are spared", (box, start) => {
  const theirs = [
    "receipts-2024.jsonl",
    "flags-of-europe/france.svg",
    "handoff-notes.json",
    "story-time.jsonl",
  ];
  for (const name of theirs) box.write(`.local/state/prep-compact/${name}`, '{"total":12}\n');
  age(box, 400);
  live(box, firstTurn(start())).fire("Stop");
  box.out(["forget", "--all"]);
  assert.deepEqual(theirs.filter((name) => !box.stored()[name]), []);
});

testOnBothHosts("a session that was resumed a moment ago keeps its receipts", async (box, start) => {
  const old = await recorded(box, firstTurn(start()));
  age(box, 31);
  old.fire("UserPromptSubmit");
  live(box, firstTurn(start())).fire("Stop");
  assert.equal(box.json(["receipts", "--json", ...old.select]).receipts.length, 1);
});

testOnBothHosts(
  "an old record stays if its transcript has gone on with no hook to see it",
  async (box, start) => {
    const old = await recorded(box, firstTurn(start()));
    age(box, 31);
    old.session.user("Go on.").reply("Done.");
    old.save();
    live(box, firstTurn(start())).fire("Stop");
    assert.ok(existsSync(old.record));
  },
);
