import assert from "node:assert/strict";
import { mkdirSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { claude } from "../../tools/sessions/claude.ts";
import { codex } from "../../tools/sessions/codex.ts";
import { live } from "../faults/live_session.ts";
import { sandbox } from "../support/sandbox.ts";

const idWith = (prefix) => prefix + crypto.randomUUID().slice(prefix.length);

Deno.test("a prefix that only one id has works wherever an id does, also once the transcript is gone", () => {
  using box = sandbox();
  const [one, two] = [claude({ id: idWith("abc1") }), codex({ id: idWith("abc2") })]
    .map((session, n) => live(box, session.user(`Feed zebra ${n}.`).reply("Fed.")));
  for (
    const args of [["draft"], ["brief"], ["handoff"], ["status"], ["facts"], ["items"], ["receipts"], [
      "audit",
    ], ["recall", "zebra"]]
  ) {
    assert.equal(box.out([...args, "--session", "abc2"]), box.out([...args, ...two.select]), args[0]);
  }
  one.fire("Stop");
  rmSync(one.path);
  assert.equal(box.json(["handoff", "--session", "abc1"]).session_id, one.session.id);
  assert.equal(box.out(["forget", "--session", "abc1"]), `Forgot ${one.session.id}.\n`);
  assert.match(box.run(["brief", "--session", "bc2"]).stderr, /no session 'bc2'/);
});

Deno.test("an ambiguous prefix lists the matches and does nothing, and a whole id is never ambiguous", () => {
  using box = sandbox();
  const runs = [claude({ id: idWith("abc1") }), codex({ id: idWith("abc2") }), claude({ id: "abc1" })]
    .map((session, n) => live(box, session.user(`Task ${n}.`).reply("Done.")));
  runs[0].fire("Stop");
  const before = box.stored();
  for (const args of [["brief", "--session"], ["forget", "--session"], ["continue"]]) {
    const { status, stdout, stderr } = box.run([...args, "abc"]);
    assert.deepEqual([status, stdout], [1, ""]);
    assert.match(stderr, /'abc' begins the ids of 3 sessions/);
    for (const [n, { session }] of runs.entries()) {
      assert.match(stderr, new RegExp(`${session.id} .*\n.*Task ${n}`));
    }
  }
  assert.deepEqual(box.stored(), before);
  assert.equal(box.json(["handoff", "--session", "abc1"]).session_id, "abc1");
});

Deno.test("--last is this directory's newest session of any host, and says which", () => {
  using box = sandbox();
  const cwd = join(box.root, "shop");
  mkdirSync(join(cwd, "empty"), { recursive: true });
  const sessions = [claude({ cwd }), codex({ cwd }), claude({ cwd: join(cwd, "src") }), claude()];
  for (const [n, session] of sessions.entries()) {
    utimesSync(session.user(`Task ${n}.`).saveIn(box.home), 1000 + n, 1000 + n);
  }
  for (
    const args of [
      ["handoff"],
      ["brief"],
      ["status", "--line"],
      ["receipts"],
      ["audit"],
      ["recall", "task"],
      ["forget"],
    ]
  ) {
    const { status, stderr } = box.run([...args, "--last"], { cwd });
    assert.equal(status, 0);
    assert.match(
      stderr,
      new RegExp(`^prep-compact: took ${sessions[1].id} \\(codex, \\w+ ago\\): Task 1\\.\n$`),
    );
  }
  assert.equal(box.json(["handoff", "--last"], { cwd }).session_id, sessions[1].id);
  const none = box.run(["brief", "--last"], { cwd: join(cwd, "empty") });
  assert.deepEqual([none.status, /no session has run in .*empty/.test(none.stderr)], [1, true]);
  for (const args of [["brief", "--session", "a"], ["audit", "--all"], ["continue", "a"]]) {
    assert.equal(box.run([...args, "--last"], { cwd }).status, 2);
  }
});

Deno.test("sessions shows the user's title before the host's, the latest branch, and projects told apart", () => {
  using box = sandbox();
  const named = claude({ cwd: "/work/a/api" }).user("One.");
  named.raw({ type: "custom-title", customTitle: "Mine", sessionId: named.id }).branch = "fix";
  named.run("ls", { output: "x".repeat(200_000) }).reply("Done.").raw({
    type: "ai-title",
    aiTitle: "Made",
    sessionId: named.id,
  });
  const made = claude({ cwd: "/work/b/api/.claude/worktrees/w" }).user("Two.").raw({
    type: "ai-title",
    aiTitle: "Made",
  });
  for (const session of [named, made, codex({ cwd: "/work/web" }).user("Three.")]) session.saveIn(box.home);
  assert.deepEqual(box.out(["sessions"]).match(/^ +.*/gm).sort(), [
    "  a/api (fix): Mine",
    "  b/api (main): Made",
    "  web (began on main): Three.",
  ]);
});

Deno.test("a command with no other arguments takes a bare id, but not beside another naming", () => {
  using box = sandbox();
  const { select } = live(box, claude({ id: idWith("abc1") }).user("Feed the zebra.").reply("Fed."));
  for (const name of ["draft", "brief", "handoff", "status", "facts", "items", "receipts", "audit"]) {
    assert.equal(box.out([name, "abc1"]), box.out([name, ...select]), name);
  }
  for (const other of [["--all"], ["--last"], select]) {
    const { status, stderr } = box.run(["forget", "abc1", ...other]);
    assert.deepEqual([status, /both name the session/.test(stderr)], [2, true]);
  }
  assert.match(box.out(["forget", "abc1"]), /^Forgot abc1/);
});
