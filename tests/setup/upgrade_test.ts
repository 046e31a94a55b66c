import assert from "node:assert/strict";
import { join } from "node:path";
import { examine } from "./examine.ts";
import { BEFORE, installFirstRelease } from "./first_release.ts";
import { copyBinary, fakeHost, HOOK_FILES, machine, ourHooks } from "./machine.ts";

function onFirstRelease() {
  const box = machine();
  const binary = copyBinary(box, "bin/prep-compact");
  installFirstRelease(box, binary);
  return Object.assign(box, { binary });
}

const hostFiles = (box) =>
  Object.fromEntries(
    Object.entries(box.stored(box.home)).filter(([name]) => /^\.(claude|codex)\//.test(name)),
  );

Deno.test("install over 0.1.0 gives the hooks and files of a fresh install, and no further backup", () => {
  using box = onFirstRelease();
  const { binary } = box;
  const outcome = () => ({
    files: Object.entries(hostFiles(box)).filter(([name]) => !Object.values(HOOK_FILES).includes(name))
      .sort(),
    hooks: Object.values(HOOK_FILES).map((name) => JSON.parse(box.read(name))),
  });
  box.out(["install"], { binary });
  const upgraded = outcome();
  assert.doesNotMatch(examine(box, { binary }), /^error|differ|outdated/m);
  box.out(["uninstall"], { binary });
  assert.deepEqual(hostFiles(box), BEFORE);
  box.out(["install"], { binary });
  assert.deepEqual(outcome(), upgraded);
});

Deno.test("uninstall gives back what 0.1.0 found, with or without an upgrade, from any path", () => {
  for (const steps of [[], [["install"]], [["install", "--allow-recall"], ["install"]]]) {
    using box = onFirstRelease();
    for (const args of [...steps, ["uninstall"]]) box.out(args);
    assert.deepEqual(hostFiles(box), BEFORE);
  }
});

Deno.test("an upgrade leaves Codex's entries, and those that came after them, as and where they are", () => {
  using box = onFirstRelease();
  const { hooks } = JSON.parse(box.read(HOOK_FILES.codex));
  for (const event of ["Stop", "SessionStart"]) {
    hooks[event].push({ hooks: [{ type: "command", command: "date" }] });
  }
  box.write(HOOK_FILES.codex, JSON.stringify({ hooks }));
  box.out(["install"], { binary: box.binary });
  assert.deepEqual({ ...JSON.parse(box.read(HOOK_FILES.codex)).hooks, SubagentStart: [] }, hooks);
  const added = ourHooks(join(box.home, HOOK_FILES.codex)).filter(({ event }) => event === "SubagentStart");
  assert.deepEqual(added.map((hook) => [hook.timeout, hook.additionalContextLimit]), [[10, 12000]]);

  box.out(["install"]);
  assert.deepEqual(JSON.parse(box.read(HOOK_FILES.codex)).hooks.Stop[2], hooks.Stop[2]);
});

Deno.test("a file of 0.1.0 that the user edited is backed up by the upgrade, and comes back", () => {
  for (
    const name of [
      ".codex/skills/prep-compact/SKILL.md",
      ".claude/skills/prep-compact-gate/hooks/register.ts",
    ]
  ) {
    using box = onFirstRelease();
    const edited = `${box.read(name)}// Mine.\n`;
    box.write(name, edited);
    box.out(["install"]);
    assert.notEqual(box.read(name), edited);
    box.out(["uninstall"]);
    assert.equal(box.read(name), edited);
  }
});

Deno.test("doctor flags the hooks of 0.1.0 on a Claude Code that ignores args, until install", () => {
  using box = onFirstRelease();
  assert.match(examine(box), /^warning: .*"args"/m);
  fakeHost(box, "claude", "echo 2.1.139");
  assert.doesNotMatch(examine(box), /"args"/);
  fakeHost(box, "claude", "echo 2.1.138");
  assert.match(examine(box), /^error: .*"args"/m);
  box.out(["install"]);
  assert.doesNotMatch(examine(box), /^error/m);
});
