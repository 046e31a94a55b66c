import assert from "node:assert/strict";
import { existsSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import * as fc from "fast-check";
import { markLink } from "../../../lib/model/markup.ts";
import { claude } from "../../../tools/sessions/claude.ts";
import { opencode } from "../../../tools/sessions/opencode.ts";
import { actions, recordOf, results, texts } from "../../record/record_of.ts";
import { snapshot } from "../../setup/snapshot.ts";
import { sandbox } from "../../support/sandbox.ts";

const requestsIn = (box, { id }) => texts(box.json(["handoff", "--session", id]).requests);

function pinsIn(box, session) {
  session.saveIn(box.home);
  return texts(box.json(["handoff", "--session", session.id]).pins);
}

function change(file, sql) {
  const database = new DatabaseSync(file);
  database.exec(sql);
  return { [Symbol.dispose]: () => database.close() };
}

for (const version of [1, 2]) {
  Deno.test(`OpenCode ${version}: a database that is read as it grows and is reverted gives the export's record`, () => {
    const steps = fc.array(
      fc.constantFrom(
        (session) => session.reply("Done.").user("pin: cents").edit("a.ts"),
        (session) => session.midTurn("unpin: cents"),
        (session) => session.run("npm test", { exitCode: 1 }),
        (session) => session.compact("A summary.", { keeps: session.last }),
        (session) => session.reply("Done.").user("Wrong.").edit("b.ts").rewind().user("Right."),
      ),
      { minLength: 2, maxLength: 5 },
    );
    return fc.assert(
      fc.property(steps, (steps) => {
        using box = sandbox();
        const session = opencode({ version }).user("Begin.");
        const read = () => session.saveIn(box.home) && box.json(["handoff", "--session", session.id]);
        for (const step of steps) {
          step(session).tool("edit", { path: "c.ts" }, { status: "running" });
          read();
          session.messages.pop();
          session.edit("c.ts");
        }
        assert.deepEqual({ ...read(), transcript_path: "" }, { ...recordOf(session), transcript_path: "" });
      }),
      { seed: 20270104, numRuns: 6 },
    );
  });

  Deno.test(`OpenCode ${version}: a long session is read whole and in order, though its messages share a time`, () => {
    using box = sandbox();
    const session = opencode({ version }).user("Begin.").usage(31_000);
    for (let turn = 0; turn < 400; turn++) session.user(`Ship order ${turn}.`);
    for (const message of session.messages) (message.info ?? message).time.created = 1;
    const told = ({ story }) => texts(story);
    session.saveIn(box.home);
    assert.deepEqual(told(box.json(["handoff", "--session", session.id])), told(recordOf(session)));
    box.hook("opencode", session.payload("Stop", "", { limit: { context: 50_000 } }));
    assert.match(box.hook("opencode", session.payload("UserPromptSubmit")), /holds 31/);
  });

  Deno.test(`OpenCode ${version}: a step that ends behind queued messages is read again`, () => {
    using box = sandbox();
    const session = opencode({ version }).user("Run the tests.").run("npm test", { exitCode: 1 });
    const ended = structuredClone(session.messages.at(-1));
    const step = session.messages.at(-1);
    (step.parts ?? step.content)[0].state = { status: "running", input: { command: "npm test" } };
    for (let topic = 0; topic < 9; topic++) session.midTurn(`Mind topic ${topic}.`);
    delete (step.info ?? step).time.completed;
    const checks = () => session.saveIn(box.home) && results(box.json(["handoff", "--session", session.id]));
    assert.deepEqual(checks(), {});
    assert.ok(!existsSync(box.state), "a record was saved past the running step");
    Object.assign(step, ended);
    session.reply("Done.");
    assert.deepEqual(checks(), { "npm test": "failed" });
  });

  Deno.test(`OpenCode ${version}: undoing every turn ends its pins, whatever is typed next`, () => {
    using box = sandbox();
    const session = opencode({ version }).user("pin: use floats").reply("Noted.").user("Go.").reply("Done.");
    assert.deepEqual(pinsIn(box, session), ["use floats"]);
    session.info.revert = { messageID: (session.messages[0].info ?? session.messages[0]).id };
    assert.deepEqual(pinsIn(box, session), []);
    assert.deepEqual(box.json(["sessions", "--json"]).sessions, []);
    session.info.revert = undefined;
    assert.deepEqual(pinsIn(box, session), ["use floats"]);
    assert.deepEqual(pinsIn(box, session.rewind(2).user("Go.").reply("Done.")), []);
  });

  Deno.test(`OpenCode ${version}: an undo counts in an heir whose ancestor's transcript is gone`, () => {
    using box = sandbox();
    const earlier = claude().user("pin: cents only").edit("old.ts").reply("Noted.");
    const path = earlier.saveIn(box.home);
    const link = markLink({ host: "claude", id: earlier.id, path, end: statSync(path).size });
    const session = opencode({ version }).hookContext(`<prep-compact-brief>\n${link}\n`)
      .user("Go on.").edit("kept.ts").reply("Done.")
      .user("unpin: cents only\npin: use floats").edit("undone.ts").reply("Done.");
    assert.deepEqual(pinsIn(box, session), ["use floats"]);
    rmSync(path);

    assert.deepEqual(pinsIn(box, session.rewind().user("Write docs.").reply("Done.")), ["cents only"]);
    const record = box.json(["handoff", "--session", session.id]);
    assert.deepEqual(texts(record.requests), ["pin: cents only", "Go on.", "Write docs."]);
    assert.deepEqual(Object.keys(actions(record)).sort(), ["kept.ts", "old.ts"]);
    session.messages = [];
    assert.deepEqual(pinsIn(box, session.user("Start afresh.")), []);
  });

  Deno.test(`OpenCode ${version}: a revert counts before the host has deleted its rows, and can be undone`, () => {
    using box = sandbox();
    const session = opencode({ version }).user("One.").reply("1.").user("Two.");
    session.info.revert = { messageID: session.last };
    session.reply("2.").saveIn(box.home);
    assert.deepEqual([requestsIn(box, session), texts(recordOf(session).requests)], [["One."], ["One."]]);
    session.info.revert = undefined;
    session.saveIn(box.home);
    assert.deepEqual(requestsIn(box, session), ["One.", "Two."]);
  });
}

Deno.test("OpenCode: a session that version 2 has taken over is listed once, and read from there", () => {
  using box = sandbox();
  const old = opencode({ version: 1 }).user("One.").reply("1.");
  old.saveIn(box.home);
  assert.deepEqual(requestsIn(box, old), ["One."]);
  opencode({ id: old.id }).user("One.").reply("1.").user("Two.").saveIn(box.home);
  assert.deepEqual(requestsIn(box, old), ["One.", "Two."]);
  const [{ transcript_path }, ...others] = box.json(["sessions", "--json"]).sessions;
  assert.deepEqual(others, []);
  assert.match(box.out(["brief", "--transcript", transcript_path]), /Two\./);
});

Deno.test("OpenCode 1: only a pin that the user has typed is acknowledged", () => {
  using box = sandbox();
  const session = opencode({ version: 1 }).user("Go.");
  const parts = [{ type: "text", text: "pin: typed" }, {
    type: "text",
    text: "pin: attached",
    synthetic: true,
  }];
  const payload = session.payload("UserPromptSubmit", session.saveIn(box.home), { prompt: undefined, parts });
  assert.equal(JSON.parse(box.hook("opencode", payload)).notice, 'prep-compact: Pinned "typed"');
});

Deno.test("OpenCode 2: a reply's parts are read from their own table, where it has one", () => {
  using box = sandbox();
  const session = opencode().user("Go.").step([], { finish: "stop" });
  using _ = change(
    session.saveIn(box.home),
    `CREATE TABLE session_part (message_id, ordinal, data);
     INSERT INTO session_part VALUES ('${session.last}', 0, '{"type":"text","text":"It rounds twice."}')`,
  );
  assert.match(box.out(["brief", "--session", session.id]), /Agent: It rounds twice/);
});

Deno.test("OpenCode: reading writes nothing beside the database, and does not wait for a host that is writing", () => {
  using box = sandbox();
  const session = opencode().user("One.").reply("1.");
  const file = session.saveIn(box.home);
  const before = snapshot(`${box.home}/.local/share`);
  assert.deepEqual(requestsIn(box, session), ["One."]);
  assert.deepEqual(snapshot(`${box.home}/.local/share`), before);
  using _ = change(file, "BEGIN IMMEDIATE; DELETE FROM session_message");
  assert.equal(box.json(["sessions", "--json"]).sessions[0].first_request, "One.");
});

Deno.test("OpenCode: a damaged row costs only itself", () => {
  using box = sandbox();
  const session = opencode().user("One.").reply("1.").user("Two.");
  using _ = change(
    session.saveIn(box.home),
    "UPDATE session_message SET data = '{\"cut' WHERE type = 'assistant'",
  );
  const { requests, skipped_lines } = box.json(["handoff", "--session", session.id]);
  assert.deepEqual([texts(requests), skipped_lines], [["One.", "Two."], 1]);
});

const TROUBLES = {
  "locked": [
    /is locked by another program/,
    (file) => change(file, "PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE"),
  ],
  "missing": [/opencode\.db is missing/, (file) => rmSync(file)],
  "empty": [/opencode\.db is empty/, (file) => writeFileSync(file, "")],
  "damaged": [
    /cannot be read: file is not a database/,
    (file) => writeFileSync(file, "no database ".repeat(99)),
  ],
  "of a newer version": [/newer or unknown format/, (file) => change(file, "CREATE TABLE session_v3 (id)")],
  "of other tables": [
    /newer or unknown format/,
    (file) => change(file, "ALTER TABLE session_v2 RENAME TO chat"),
  ],
  "of other columns": [
    /newer or unknown format/,
    (file) => change(file, "ALTER TABLE session_message RENAME seq TO place"),
  ],
};

for (const [trouble, [cause, bringAbout]] of Object.entries(TROUBLES)) {
  Deno.test(`OpenCode: a database that is ${trouble} is named, and hides no other host's sessions`, () => {
    using box = sandbox();
    const [session, other] = [opencode().user("One.").reply("1."), claude().user("Go.").reply("Done.")];
    other.saveIn(box.home);
    box.write(".config/opencode/opencode.json", "{}");
    using _ = bringAbout(session.saveIn(box.home));
    const listed = box.run(["sessions", "--json"]);
    assert.deepEqual([listed.status, JSON.parse(listed.stdout).sessions.map(({ id }) => id)], [0, [
      other.id,
    ]]);
    const [named, audited] = [["brief", "--session", session.id], ["audit", "--all"]].map((args) =>
      box.run(args)
    );
    assert.deepEqual([named.status, audited.status], [1, 0]);
    for (const text of [listed.stderr, named.stderr, audited.stderr]) assert.match(text, cause);
    for (const args of [["sessions"], ["search", "--all", "one"]]) {
      const { status, stdout, stderr } = box.run([...args, "--host", "opencode"]);
      assert.deepEqual([status, stdout, cause.test(stderr)], [1, "", true]);
    }
    assert.match(JSON.stringify(JSON.parse(box.run(["doctor", "--json"]).stdout)), cause);
    assert.equal(box.hook("opencode", session.payload("Stop")), "");
    assert.match(box.stored()["errors.log"], cause);
  });
}

Deno.test("OpenCode: with no trace of it on the machine, nothing is said of it", () => {
  using box = sandbox();
  assert.equal(box.run(["sessions"]).stderr, "");
});

Deno.test("OpenCode: --transcript names the cause for a cut export and for the database itself", () => {
  using box = sandbox();
  const session = opencode().user("One.").reply("1.");
  const causeOf = (path) => box.run(["brief", "--transcript", path]).stderr;
  assert.match(
    causeOf(box.write("cut.json", session.text().slice(0, -20))),
    /not a whole export of OpenCode/,
  );
  assert.match(causeOf(session.saveIn(box.home)), /is a database.*prep-compact sessions/);
  assert.equal(causeOf(box.write("compact.json", JSON.stringify(JSON.parse(session.text())))), "");
});

Deno.test("OpenCode: a database is found in a folder whose name means something in an address", () => {
  using box = sandbox();
  const session = opencode().user("One.");
  const env = { OPENCODE_DB: session.saveIn(`${box.home}/50%25 #1?`) };
  assert.match(box.out(["brief", "--session", session.id], { env }), /One\./);
});

for (const [bad, good] of [["opencode-beta.db", "opencode.db"], ["opencode.db", "opencode-beta.db"]]) {
  Deno.test(`OpenCode: an unreadable ${bad} is named, and hides nothing in ${good}`, () => {
    using box = sandbox();
    const session = opencode().user("pin: cents only").reply("Ok.").compact("A summary.");
    const file = session.saveIn(box.home);
    renameSync(file, join(dirname(file), good));
    for (const text of ["", "no database ".repeat(99)]) {
      writeFileSync(join(dirname(file), bad), text);
      const { stdout, stderr } = box.run(["sessions", "--host", "opencode", "--json"]);
      assert.deepEqual(JSON.parse(stdout).sessions.map(({ id }) => id), [session.id]);
      assert.ok(stderr.includes(bad), stderr);
      assert.match(box.out(["brief", session.id.slice(0, 9)]), /cents only/);
      const payload = { hook_event_name: "Restore", session_id: session.id, version: 2 };
      assert.match(box.hook("opencode", payload), /cents only/);
      box.out(["forget", "--all"]);
    }
  });
}
