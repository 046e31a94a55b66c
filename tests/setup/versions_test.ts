import assert from "node:assert/strict";
import { examine } from "./examine.ts";
import { fakeHost, machine } from "./machine.ts";

const VERSIONS = [
  ["claude", "2.0.76 (Claude Code)", /^warning: version 2\.0\.76: nothing is tested/m],
  ["claude", "2.1.99 (Claude Code)", /^warning: version 2\.1\.99: nothing is tested/m],
  ["claude", "2.1.100 (Claude Code)", /^ok: version 2\.1\.100: restoring and steering work; .*neither stop/m],
  ["claude", "2.1.105 (Claude Code)", /^ok: version 2\.1\.105: .*accept or reject.*not replace.*2\.1\.287/m],
  ["claude", "2.1.287 (Claude Code)", /^ok: version 2\.1\.287: restoring, steering and providers work/m],
  ["codex", "codex-cli 0.130.0", /^error: version 0\.130\.0 cannot restore/m],
  ["codex", "codex-cli 0.139.0", /^warning: version 0\.139\.0 restores a turn late/m],
  ["codex", "codex-cli 0.145.0-alpha.3", /^ok: version 0\.145\.0: restoring and providers work/m],
  ["codex", "codex-cli 1.2.0", /^ok: version 1\.2\.0: restoring and providers work/m],
];

for (const [host, printed, finding] of VERSIONS) {
  Deno.test(`install and doctor say what works on ${printed}`, () => {
    using box = machine([host]);
    fakeHost(box, host, `echo '${printed}'`);
    const said = box.out(["install"]);
    const findings = examine(box);
    assert.match(findings, finding);
    assert.ok(said.includes(findings.match(/version .*/)[0]), said);
  });
}

Deno.test("a Codex that cannot restore is not blamed on trust", () => {
  using box = machine(["codex"]);
  fakeHost(box, "codex", "echo codex-cli 0.130.0");
  assert.doesNotMatch(box.out(["install"]) + examine(box), /trust/i);
});

Deno.test("with a provider, a Claude Code that has no mods is a warning, and nothing is promised", () => {
  using box = machine(["claude"]);
  fakeHost(box, "claude", "echo 2.1.200");
  assert.doesNotMatch(box.out(["install", "--provider", "extractive"]), /replaces every/);
  assert.match(examine(box), /^warning: version 2\.1\.200: .*not replace/m);
  fakeHost(box, "claude", "echo 2.1.300");
  assert.match(box.out(["install"]), /replaces every/);
});

Deno.test("a version that cannot be read is called unknown, and install goes on", () => {
  using box = machine(["claude"]);
  assert.match(box.out(["install"]), /version unknown: claude is not on PATH/);
  for (const script of ["echo 2.1.358; exit 3", "echo hello", "while :; do echo more; done"]) {
    fakeHost(box, "claude", script);
    assert.match(examine(box), /^warning: version unknown/m);
  }
  fakeHost(box, "claude", "exec /bin/sleep 600");
  assert.match(box.out(["install"]), /version unknown: it ran over/);
});
