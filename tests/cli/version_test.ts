import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../tools/compile.ts";
import { sandbox } from "../support/sandbox.ts";

const versionIn = (file) => JSON.parse(readFileSync(join(ROOT, file), "utf8")).version;

Deno.test("the binary and both plugin manifests have the version of deno.json", () => {
  using box = sandbox();
  const manifests = ["skill/.claude-plugin/plugin.json", "skill/.codex-plugin/plugin.json"];
  for (const version of [box.out(["--version"]).trim(), ...manifests.map(versionIn)]) {
    assert.equal(version, versionIn("deno.json"));
  }
});
