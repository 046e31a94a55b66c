import assert from "node:assert/strict";
import { claude } from "../../tools/sessions/claude.ts";
import { recordOf, results, testEachHost, texts } from "./record_of.ts";

testEachHost("a check is kept exactly as it was run, with its latest result", (start) => {
  const command = "cd api && TZ=UTC uv run pytest -k 'tax and not slow'";
  const session = start().user("Test.").run(command, { exitCode: 1, output: "2 failed, 5 passed" });
  assert.deepEqual(results(recordOf(session)), { [command]: "failed" });
  assert.deepEqual(results(recordOf(session.run(command, { output: "7 passed" }))), { [command]: "passed" });
});

testEachHost("an edit makes a pass stale and leaves a failure failed", (start) => {
  const session = start().user("Test.").run("npm test").run("npm run lint", { exitCode: 1 }).edit("a.ts");
  assert.deepEqual(results(recordOf(session)), { "npm test": "stale", "npm run lint": "failed" });
});

testEachHost("a read or a failed edit leaves a pass standing", (start) => {
  const session = start().user("Test.").run("npm test").read("a.ts").edit("a.ts", { fails: true });
  assert.deepEqual(results(recordOf(session)), { "npm test": "passed" });
});

for (
  const [command, output, status] of [
    ["npm test | tail -3", "done in 4s", "unknown"],
    ["npm test || true", "", "unknown"],
    ["npm test; echo finished", "finished", "unknown"],
    ["npm test | head -2", "PASS a.test.ts\nPASS b.test.ts", "unknown"],
    ["npm test 2>&1 | tail -3", "Tests: 2 failed, 10 passed", "failed"],
    ["npm test 2>&1 | tail -3", "Tests: 12 passed", "passed"],
    ["set -o pipefail; npm test | tail -3", "done in 4s", "passed"],
    ["npm test", "ok: reports 1 error for a bad file", "passed"],
  ]
) {
  Deno.test(`\`${command}\` that exits 0 and prints ${JSON.stringify(output)} is ${status}`, () => {
    assert.deepEqual(results(recordOf(claude().user("Test.").run(command, { output }))), {
      [command]: status,
    });
  });
}

Deno.test("a command that only mentions tests is no check", () => {
  const session = claude().user("Look.").run("ls tests").run("git commit -m 'fix: npm test'")
    .run("npm install jest").run("grep -r pytest .", { exitCode: 1 }).run("pytest --version");
  assert.deepEqual(recordOf(session).checks, []);
});

Deno.test("only a run of the same command replaces a result", () => {
  const part = "pytest tests/test_tax.py";
  const whole = claude().user("Test.").run(part, { exitCode: 1 }).run("pytest");
  assert.deepEqual(results(recordOf(whole)), { [part]: "failed", pytest: "passed" });
  const narrow = claude().user("Test.").run("pytest", { exitCode: 1 }).run(part);
  assert.deepEqual(results(recordOf(narrow)), { pytest: "failed", [part]: "passed" });
});

Deno.test("a pass in one folder does not outdate a failure in another", () => {
  const session = claude().user("Test.").run("cd api && npm test", { exitCode: 1 }).run("cd web && npm test");
  assert.deepEqual(results(recordOf(session)), {
    "cd api && npm test": "failed",
    "cd web && npm test": "passed",
  });
});

const BROKEN = { exitCode: 1, output: "1 failed" };

testEachHost("a pass without the stashed work does not erase a failure", (start) => {
  const session = start().user("Fix it.").run("npm test", BROKEN).run("git stash").run("npm test");
  assert.deepEqual(results(recordOf(session)), { "npm test": "passed" });
  assert.deepEqual(results(recordOf(session.run("git stash pop"))), { "npm test": "failed" });
});

for (
  const [expected, ...commands] of [
    [{ "npm test": "failed" }, "git stash && npm test", "git stash pop"],
    [{ "npm test": "failed" }, "git stash -u", "npm test && git stash pop"],
    [{ "git stash pop && npm test": "passed" }, "git stash", "git stash pop && npm test"],
    [{ "npm test && git stash": "stale" }, "npm test && git stash", "git stash apply"],
    [{ "npm test": "stale" }, "npm test", "git stash pop"],
    [{ "npm test": "failed" }, "git stash && npm test && node bench.js", "git stash pop"],
    [{ "npm test": "stale" }, "git stash push notes.md", "sed -i s/a/b/ a.ts", "npm test", "git stash pop"],
    [{ "npm test": "stale" }, "git -C ../lib stash", "npm test", "git stash pop"],
  ]
) {
  Deno.test(`after a failure and \`${commands.join("`, `")}\`, the tests are ${Object.values(expected)}`, () => {
    const session = claude().user("Fix it.").run("npm test", BROKEN);
    for (const command of commands) session.run(command);
    assert.deepEqual(results(recordOf(session)), expected);
  });
}

Deno.test("work that goes on for turns beside a stash keeps its results, and the stash is told", () => {
  const session = claude().user("Fix it.").run("npm test", BROKEN).run("git stash").reply("It is put away.")
    .user("Do the other thing.").run("npm test").run("git stash pop");
  const record = recordOf(session);
  assert.deepEqual(results(record), { "npm test": "stale" });
  assert.deepEqual(texts(record.story.filter(({ who }) => who === "note")), [
    "the agent ran git stash, which puts changes away",
    "the agent brought stashed changes back",
  ]);
});

Deno.test("git's own words prove a stash and its pop in lines that fail", () => {
  const session = claude().user("Fix it.").run("npm test")
    .run("git stash && npm test", {
      exitCode: 1,
      output: "Saved working directory and index state WIP\n1 failed",
    })
    .run("git stash pop 2>&1 | tail -1", { output: "Dropped refs/stash@{0} (7c1e9ab)" });
  assert.deepEqual(results(recordOf(session)), { "npm test": "stale" });
});

Deno.test("a failure after the pop stands, whatever follows it in the line", () => {
  const command = "git stash pop && npm test | tail -3 && git checkout -- yarn.lock";
  const session = claude().user("Fix it.").run("npm test").run("git stash").run(command, {
    output: "1 failed",
  });
  assert.deepEqual(results(recordOf(session)), { [command]: "failed" });
});

testEachHost("a check that was called wrongly has failed only until the agent goes on", (start) => {
  const session = start().user("Test.").run("npm test", {
    exitCode: 1,
    output: 'npm error Missing script: "test"',
  });
  assert.deepEqual(results(recordOf(session)), { "npm test": "failed" });
  assert.deepEqual(results(recordOf(session.run("cd web && npm test"))), {
    "npm test": "unknown",
    "cd web && npm test": "passed",
  });
});
