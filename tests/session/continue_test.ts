import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { zstdCompressSync } from "node:zlib";
import { claude } from "../../tools/sessions/claude.ts";
import { codex } from "../../tools/sessions/codex.ts";
import { under } from "../brief/output_of.ts";
import { contextOf, firstTurn, live, requestsOf, RULE, testOnBothHosts } from "../faults/live_session.ts";
import { texts } from "../record/record_of.ts";
import { sandbox } from "../support/sandbox.ts";

function oldSession(box, start) {
  const cwd = join(box.root, "my shop");
  mkdirSync(cwd);
  box.write("bin/claude", '#!/bin/sh\necho "$PWD ${CODEX_THREAD_ID-none} $#"\n', 0o755);
  box.env.PATH = join(box.home, "bin");
  return live(box, firstTurn(start({ cwd }).user("pin: cents only").reply("Ok.")).agent("Scan the coupons"));
}

/** Continues in Claude Code, which writes what our hook gives it into the new transcript. */
function heirOf(box, old, ...options) {
  const { session_id, directory } = box.json([
    "continue",
    old.session.id,
    "--in",
    "claude",
    "--no-start",
    "--json",
    ...options,
  ]);
  const heir = live(box, claude({ id: session_id, cwd: directory }));
  const brief = contextOf(heir.fire("SessionStart", { extra: { source: "startup" } }));
  heir.session.hookContext(brief).user("Now paint the shed.").reply("Painted.");
  heir.save();
  return Object.assign(heir, { brief });
}

testOnBothHosts(
  "an heir has its ancestor up to where that was left, and none of its running work",
  (box, start) => {
    const old = oldSession(box, start);
    const heir = heirOf(box, old);
    assert.match(heir.brief, new RegExp(`cents only.*tax\\.ts.*recall --session ${heir.session.id}`, "s"));
    assert.doesNotMatch(heir.brief, /Already running|after a compaction/);
    old.session.user("pin: euros only").reply("Ok.");
    old.fire("Stop");

    const handoff = heir.handoff();
    assert.deepEqual(requestsOf(handoff), ["pin: cents only", RULE, "Now paint the shed."]);
    assert.deepEqual([texts(handoff.pins), handoff.agents], [["cents only"], []]);
    assert.equal(contextOf(heir.fire("SessionStart", { extra: { source: "startup" } })), heir.brief);
    const seen = box.json(["items", ...heir.select]).items.filter(({ kind }) => kind === "user");
    assert.deepEqual(texts(seen), ["Now paint the shed."]);
    heir.assertNothingLost();
  },
);

testOnBothHosts("an ancestor's todos are marked as such, and go once the heir keeps a list", (box, start) => {
  const heir = heirOf(box, oldSession(box, start));
  assert.match(under("Open todos (as the earlier", box.out(["brief", ...heir.select])), /rounding test/);
  heir.session.user("Plan.").call("TaskCreate", { subject: "Buy paint" }).result({
    result: { task: { id: "1" } },
  });
  assert.deepEqual(texts(heir.handoff().todos), ["Buy paint"]);
});

testOnBothHosts("an ancestor that is gone is named, and its stored record stands in", (box, start) => {
  const old = oldSession(box, start);
  const heir = heirOf(box, old);
  rmSync(old.path);
  assert.match(
    box.out(["brief", ...heir.select]),
    new RegExp(`cents only.*that of ${old.session.id} is missing`, "s"),
  );
  box.out(["forget", ...old.select]);
  assert.deepEqual(texts(heir.handoff().pins), ["cents only"]);
  box.out(["forget", "--all"]);
  assert.deepEqual(requestsOf(heir.handoff()), ["Now paint the shed."]);
});

testOnBothHosts("what only an heir's record holds passes on to the next heir", (box, start) => {
  const old = oldSession(box, start);
  const heir = heirOf(box, old);
  heir.fire("Stop");
  rmSync(old.path);
  box.out(["forget", ...old.select]);
  heir.session.user("pin: blue paint").reply("Ok.");
  heir.save();
  const last = heirOf(box, heir);
  const assertWhole = () => {
    const handoff = last.handoff();
    assert.deepEqual(texts(handoff.pins), ["cents only", "blue paint"]);
    assert.equal(requestsOf(handoff).filter((text) => text === RULE).length, 1);
    assert.match(box.out(["brief", ...last.select]), /tax\.ts/);
  };
  assertWhole();
  heir.session.user("pin: red paint").reply("Ok.");
  heir.fire("Stop");
  box.out(["forget", ...last.select]);
  assertWhole();
});

testOnBothHosts(
  "other words in the place of those that were inherited do not reach the heir",
  (box, start) => {
    const old = oldSession(box, start);
    old.session.user("pin: ship on Friday").reply("Ok.");
    old.save();
    const [recorded, unrecorded] = [heirOf(box, old), heirOf(box, old)];
    recorded.fire("Stop");
    const redone = readFileSync(old.path, "utf8").replaceAll("Friday", "Monday").replace(/T\d\d:/g, "T23:");
    writeFileSync(old.path, redone);
    box.out(["handoff", ...old.select]);
    assert.deepEqual(texts(recorded.handoff().pins), ["cents only", "ship on Friday"]);
    const brief = box.out(["brief", ...unrecorded.select]);
    assert.doesNotMatch(brief, /Monday/);
    assert.match(brief, new RegExp(`${old.session.id} is missing`));
    assert.equal(contextOf(unrecorded.fire("SessionStart", { extra: { source: "startup" } })), "");
  },
);

testOnBothHosts("a mark that is pasted, quoted or printed by a tool links nothing", (box, start) => {
  const { brief } = heirOf(box, oldSession(box, start));
  for (const other of [claude(), codex()]) {
    other.user(brief).run("cat brief", { output: brief }).reply(brief).compact(brief).hookContext(
      `Notes:\n${brief}`,
    );
    assert.deepEqual(live(box, other).handoff().pins, []);
  }
});

testOnBothHosts(
  "the host is started in the session's directory, and the user is told what it gets",
  (box, start) => {
    const { session } = oldSession(box, start);
    const { stdout, stderr } = box.run(["continue", session.id, "--in", "claude"], {
      env: { CODEX_THREAD_ID: "x" },
    });
    assert.equal(stdout, `${session.cwd} none 4\n`);
    assert.match(
      stderr,
      session.host === "codex" ? /Claude Code's model will get .* 1 pin/ : /Continuing .* 1 pin/,
    );
    box.out(["install", "--host", "claude"]);
    const line = box.out(["continue", session.id, "--in", "claude", "--no-start"]);
    assert.match(line, /^cd '.*my shop' && claude --session-id [\w-]{36}\n$/);
  },
);

testOnBothHosts(
  "a missing host or directory, or hooks that are off, are named before anything is made",
  (box, start) => {
    const { session } = oldSession(box, start);
    const refusal = (host) => {
      const { status, stderr } = box.run(["continue", session.id, "--in", host, "--no-start"]);
      assert.equal(status, 1);
      return stderr;
    };
    assert.match(refusal("codex"), /no 'codex' on PATH/);
    box.write(".claude/settings.json", '{"disableAllHooks":true}');
    assert.match(refusal("claude"), /disableAllHooks/);
    rmSync(session.cwd, { recursive: true });
    assert.match(refusal("claude"), /directory '.*my shop' is not there.*--directory/);
    assert.deepEqual(Object.keys(box.stored()).filter((name) => name.endsWith("link")), []);
    assert.equal(existsSync(session.cwd), false);
  },
);

testOnBothHosts("--directory goes on elsewhere, and the briefs give that as the place", (box, start) => {
  const old = oldSession(box, start);
  rmSync(old.session.cwd, { recursive: true });
  mkdirSync(join(box.root, "new shop"));
  const heir = heirOf(box, old, "--directory", "new shop");
  assert.equal(heir.session.cwd, join(box.root, "new shop"));
  for (const brief of [heir.brief, box.out(["brief", ...heir.select])]) {
    assert.match(brief, /cents only.*directory: [^\n]*new shop.*my shop\/(?:src\/)?tax\.ts/s);
  }
});

testOnBothHosts("an ancestor that goes after its heir's record was stored is named too", (box, start) => {
  const old = oldSession(box, start);
  const heir = heirOf(box, old);
  assert.doesNotMatch(box.out(["brief", ...heir.select]), /is missing/);
  rmSync(old.path);
  const { stdout, stderr } = box.run(["brief", ...heir.select]);
  assert.match(stdout, new RegExp(`cents only.*the tool output before .*${old.session.id} is missing`, "s"));
  assert.match(stderr, /is missing, so its stored record stands in/);
});

testOnBothHosts("forget names the heirs whose records still hold a session's words", (box, start) => {
  const old = oldSession(box, start);
  const heir = heirOf(box, old);
  heir.handoff();
  const named = new RegExp(`still stored.*\n +prep-compact forget ${heir.session.id}\n$`);
  assert.match(box.out(["forget", old.session.id]), named);
  rmSync(old.path);
  assert.match(box.out(["forget", old.session.id]), named);
  assert.equal(box.out(["forget", heir.session.id]), `Forgot ${heir.session.id}.\n`);
  assert.doesNotMatch(Object.values(box.stored()).join(), /cents only/);
});

testOnBothHosts("a Codex that fails is reported with its status and its cause", (box, start) => {
  const { session } = oldSession(box, start);
  box.write(".codex/config.toml", "");
  const failures = {
    "exit 3": /status 3: it gave no cause \(see that codex itself starts\)/,
    "echo bad config >&2; exit 1": /status 1: bad config \(see that/,
    "echo Read-only file system >&2; exit 1": /Read-only file system \(run this outside Codex's sandbox\)/,
  };
  for (const [script, message] of Object.entries(failures)) {
    box.write("bin/codex", `#!/bin/sh\n${script}\n`, 0o755);
    const { status, stderr } = box.run(["continue", session.id, "--in", "codex"]);
    assert.equal(status, 1);
    assert.match(stderr, message);
  }
});

for (const host of ["pi", "codex", "opencode"]) {
  Deno.test(`continue says when nothing in ${host} would restore the record`, () => {
    using box = sandbox();
    const { session } = oldSession(box, claude);
    box.write(`bin/${host}`, "#!/bin/sh\necho 9.0.0\n", 0o755);
    const told = () => box.run(["continue", session.id, "--in", host, "--no-start"]).stderr;
    assert.match(told(), new RegExp(`not installed in .*run: prep-compact install --host ${host}`));
    box.out(["install", "--host", host]);
    assert.doesNotMatch(told(), /not installed/);
    assert.equal(/hooks are not trusted/.test(told()), host === "codex");
  });
}

const MOVES = {
  "moved to another project": [claude, (name, bytes) => [`.claude/projects/-elsewhere/${name}`, bytes]],
  "archived": [codex, (name, bytes) => [`.codex/archived_sessions/${name}`, bytes]],
  "compressed": [codex, (name, bytes) => [`.codex/archived_sessions/${name}.zst`, zstdCompressSync(bytes)]],
};

for (const [moved, [start, move]] of Object.entries(MOVES)) {
  Deno.test(`an ancestor that is ${moved} after its heir's record was stored is not missing`, () => {
    using box = sandbox();
    const old = oldSession(box, start);
    const heir = heirOf(box, old);
    heir.fire("Stop");
    const path = box.write(...move(basename(old.path), readFileSync(old.path)));
    rmSync(old.path);
    heir.session.user("Sweep up.").reply("Swept.");
    heir.fire("Stop");
    const told = (...args) => Object.values(box.run([...args, ...heir.select])).join();
    for (
      const text of [told("recall", "rounding", "--kind", "error"), told("brief"), heirOf(box, heir).brief]
    ) {
      assert.match(text, /FAIL rounding/);
      assert.doesNotMatch(text, /is missing/);
    }
    rmSync(path);
    assert.match(told("brief"), new RegExp(`${old.session.id} is missing`));
  });
}
