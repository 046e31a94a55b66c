import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { ROOT } from "../../tools/compile.ts";
import { FULL } from "./served_release.ts";

function assertClean(linter, args) {
  const { error, status, stdout, stderr } = spawnSync(linter, args, { cwd: ROOT, encoding: "utf8" });
  assert.ifError(error);
  assert.equal(status, 0, stdout + stderr);
}

Deno.test("the shell scripts are clean under shellcheck", { ignore: !FULL }, () => {
  const scripts = spawnSync("git", ["ls-files", "*.sh"], { cwd: ROOT, encoding: "utf8" }).stdout.trim().split(
    "\n",
  );
  assert.ok(scripts.includes("install.sh"));
  assertClean("shellcheck", [...scripts, ".ci/run"]);
});

Deno.test("the workflow is clean under actionlint", { ignore: !FULL }, () => {
  assertClean("actionlint", [".github/workflows/release.yml"]);
});
