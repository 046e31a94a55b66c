import assert from "node:assert/strict";
import { join } from "node:path";
import { BINARY } from "../support/sandbox.ts";
import { shellWord } from "../../lib/text/plain.ts";
import { copyBinary, HOOK_FILES, machine } from "./machine.ts";
import { snapshot } from "./snapshot.ts";

const ruleFor = (binary) => `Bash(${shellWord(binary)} recall --own *)`;
const rulesOf = (box) => JSON.parse(box.read(HOOK_FILES.claude)).permissions?.allow;
const THEIRS = ["Bash(npm test *)", "Bash(prep-compact recall --own *)", `Bash(${BINARY} recall *)`];

Deno.test("--allow-recall adds one rule, which a plain install keeps and moves with the binary", () => {
  using box = machine(["claude"]);
  box.write(HOOK_FILES.claude, JSON.stringify({ permissions: { allow: THEIRS } }));
  box.out(["install"]);
  assert.deepEqual(rulesOf(box), THEIRS);
  const binary = copyBinary(box, "it's (a*b)/prep-compact");
  for (const args of [["--allow-recall"], ["--allow-recall"], []]) {
    box.out(["install", ...args], { binary });
    assert.equal(rulesOf(box).length, THEIRS.length + 1);
  }
  box.out(["install"]);
  assert.deepEqual(rulesOf(box), [...THEIRS, ruleFor(BINARY)]);
});

Deno.test("uninstall takes the rule out and gives the settings back byte for byte", () => {
  const permissions = [undefined, {}, { allow: [] }, { deny: ["WebFetch"] }, { allow: THEIRS }, {
    allow: [ruleFor(BINARY)],
  }];
  for (
    const text of [
      undefined,
      ...permissions.map((value) => JSON.stringify({ permissions: value }, null, 4)),
    ]
  ) {
    using box = machine(["claude"]);
    if (text) box.write(HOOK_FILES.claude, text);
    const before = snapshot(box.home);
    box.out(["install"]);
    box.out(["install", "--allow-recall"]);
    assert.equal(rulesOf(box).filter((rule) => rule === ruleFor(BINARY)).length, 1);
    box.out(["uninstall"]);
    assert.deepEqual(snapshot(box.home), before, text);
  }
});

Deno.test("a rule that the user added after ours survives uninstall", () => {
  using box = machine(["claude"]);
  box.out(["install", "--allow-recall"]);
  const settings = JSON.parse(box.read(HOOK_FILES.claude));
  settings.permissions.allow.push(...THEIRS);
  box.write(HOOK_FILES.claude, JSON.stringify(settings));
  box.out(["uninstall"]);
  assert.deepEqual(JSON.parse(box.read(HOOK_FILES.claude)), { permissions: { allow: THEIRS } });
});

Deno.test("permissions of the wrong shape are named and left alone", () => {
  for (const text of ['{"permissions":[]}', '{"permissions":{"allow":"Bash"}}']) {
    using box = machine(["claude"]);
    box.write(HOOK_FILES.claude, text);
    assert.match(
      box.run(["install", "--allow-recall"]).stderr,
      /settings\.json: "permissions\.allow" must be a list/,
    );
    assert.equal(box.read(HOOK_FILES.claude), text);
  }
});

Deno.test("on Codex, --allow-recall writes nothing and says that no rule is needed", () => {
  using box = machine(["codex"]);
  box.out(["install"]);
  const before = snapshot(join(box.home, ".codex"));
  assert.match(box.out(["install", "--allow-recall"]), /Codex: .*needs no rule/);
  assert.deepEqual(snapshot(join(box.home, ".codex")), before);
});
