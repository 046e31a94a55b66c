import assert from "node:assert/strict";
import { claude } from "../../tools/sessions/claude.ts";
import { actions, recordOf, testEachHost } from "./record_of.ts";

const after = (commands) =>
  actions(recordOf(commands.reduce((session, command) => session.run(command), claude().user("Tidy up."))));

for (
  const [action, path, ...commands] of [
    ["edited", "app.db", "rm app.db && python seed.py"],
    ["edited", "dist/a.js", "rm dist/a.js && npm run build"],
    ["edited", "yarn.lock", "rm yarn.lock", "yarn"],
    ["edited", "web/package-lock.json", "rm web/package-lock.json", "cd web && npm install"],
    ["edited", "api.json", "rm api.json", "./gen --out=./api.json"],
    ["edited", "src/a.ts", "rm src/a.ts", "git checkout HEAD -- src/a.ts"],
    ["edited", "src/a.ts", "git rm src/a.ts", "git reset --hard"],
    ["edited", "src/a.ts", "rm src/a.ts", "git restore ."],
    ["edited", "src/a.ts", "rm src/a.ts", "./gen", "cat src/a.ts"],
    ["deleted", "src/a.ts", "rm src/a.ts && npm test"],
    ["deleted", "src/a.ts", "rm src/a.ts && cargo fmt && npm run build"],
    ["deleted", "src/a.ts", "git rm src/a.ts", "git stash", "git stash pop"],
    ["deleted", "src/a.ts", "git rm src/a.ts && git commit -m Drop", "git reset --hard"],
    ["deleted", "a/index.ts", "rm a/index.ts", "npx prettier --write b/index.ts"],
    ["deleted", "yarn.lock", "rm yarn.lock", "python gen.py"],
    ["deleted", "src/a.ts", "./gen && rm src/a.ts"],
    ["deleted", "src/a.ts", "rm src/a.ts && rm -rf dist && git add src/a.ts && git commit -m 'Drop a.ts'"],
    ["deleted", "src/a.ts", "rm src/a.ts", "npm install", "npm run build", "git restore src/b.ts"],
    ["deleted", "src/a.ts", "rm src/a.ts", "rg a.ts", "git log -- src/a.ts", "git stash list"],
    ["deleted", "src/lock.ts", "rm src/lock.ts", "npm install"],
    ["deleted", "src/a.ts", "rm src/a.ts", "git reset --hard", "rm src/a.ts"],
  ]
) {
  Deno.test(`after \`${commands.join("`, `")}\`, ${path} is ${action}`, () => {
    assert.equal(after(commands)[path], action);
  });
}

testEachHost("a deleted file that is read again is back", (start) => {
  const session = start().user("Tidy up.").run("rm a.ts b.ts").run("./gen").read("a.ts");
  assert.deepEqual(actions(recordOf(session)), { "a.ts": "edited", "b.ts": "deleted" });
});

for (
  const [action, command, output] of [
    ["deleted", "rm -rf try/"],
    ["deleted", "git rm -rf try && git status"],
    ["deleted", "git clean -fd", "Removing try/"],
    ["created", "git clean -nd", "Would remove try/"],
    ["created", "rm -rf tr"],
    ["created", "rm -rf try && cp -r /tmp/try try"],
  ]
) {
  Deno.test(`after \`${command}\`, a new file in try/ is ${action}`, () => {
    const session = claude().user("Try it.").edit("try/a.ts", { creates: true }).run(command, { output });
    assert.deepEqual(actions(recordOf(session)), { "try/a.ts": action });
  });
}
