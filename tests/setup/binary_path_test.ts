import assert from "node:assert/strict";
import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { shellWord } from "../../lib/text/plain.ts";
import { examine } from "./examine.ts";
import { copyBinary, fire, HOOK_FILES, machine, ourHooks } from "./machine.ts";
import { placeSession } from "./session.ts";

const claudeHooks = (box) => ourHooks(join(box.home, HOOK_FILES.claude));

/** Installs a version as a package manager does: in a folder of its own, behind links, with the last one gone. */
function placeVersion(box, version) {
  for (const name of ["cellar", "bin", "current"]) {
    rmSync(join(box.home, name), { recursive: true, force: true });
  }
  const target = copyBinary(box, `cellar/${version}/prep-compact`);
  mkdirSync(join(box.home, "bin"));
  symlinkSync(target, join(box.home, "bin/prep-compact"));
  symlinkSync(target, join(box.home, "bin/pc"));
  symlinkSync(dirname(target), join(box.home, "current"));
}

const STARTS = {
  "a link": [(home) => ({ binary: join(home, "bin/prep-compact") }), "bin/prep-compact"],
  "a relative link of another name": [(home) => ({ binary: "bin/pc", cwd: home }), "bin/pc"],
  "a linked folder": [(home) => ({ binary: join(home, "current/prep-compact") }), "current/prep-compact"],
  "its name": [(home) => ({ binary: "prep-compact", env: { PATH: join(home, "bin") } }), "bin/prep-compact"],
  "the target of a link on PATH": [
    (home) => ({ binary: join(home, "cellar/1.0/prep-compact"), env: { PATH: join(home, "bin") } }),
    "bin/prep-compact",
  ],
};

for (const [name, [start, recorded]] of Object.entries(STARTS)) {
  Deno.test(`installed through ${name}, the hooks outlive an upgrade of the binary`, async () => {
    using box = machine();
    placeVersion(box, "1.0");
    box.out(["install", "--allow-recall"], start(box.home));
    for (const host of [".claude", ".codex"]) {
      assert.doesNotMatch(JSON.stringify(box.stored(join(box.home, host))), /cellar/);
    }
    placeVersion(box, "1.1");
    const binary = join(box.home, recorded);
    const stop = claudeHooks(box).find(({ event }) => event === "Stop");
    assert.ok(stop.command.includes(binary), stop.command);
    assert.equal((await fire(box, stop, placeSession(box))).status, 0);
    assert.match(examine(box, { binary }), /hooks are registered once[^]*last ran: Stop/);
  });
}

Deno.test("another prep-compact on PATH is not recorded in place of the one that runs", () => {
  using box = machine(["claude"]);
  placeVersion(box, "1.0");
  const binary = copyBinary(box, "new/prep-compact");
  box.out(["install"], { binary, env: { PATH: join(box.home, "bin") } });
  assert.ok(claudeHooks(box)[0].command.includes(binary));
});

Deno.test("Claude Code's hooks need no args, and a missing or broken binary never gives status 2", async () => {
  using box = machine(["claude"]);
  const binary = copyBinary(box, "bin/prep-compact");
  box.out(["install"], { binary });
  const damages = [[], ["", 0o644], ["<html>(Not Found)</html>\n", 0o755], ["#!/bin/sh\nexit 2\n", 0o755]];
  for (const [text, mode] of damages) {
    rmSync(binary, { force: true });
    if (mode) box.write("bin/prep-compact", text, mode);
    for (const hook of claudeHooks(box)) {
      assert.equal(hook.args, undefined);
      assert.equal((await fire(box, hook, {})).status, 1);
    }
  }
});

Deno.test("every command and rule in the installed skill names the binary", () => {
  using box = machine(["claude"]);
  const binary = copyBinary(box, `it's "mine"/prep-compact`);
  box.out(["install"], { binary });
  const skill = box.read(".claude/skills/prep-compact/SKILL.md");
  assert.ok(skill.includes(`\`${shellWord(binary)} facts`), skill);
  assert.ok(
    JSON.parse(skill.match(/^allowed-tools: (.*)/m)[1]).includes(`Bash(${shellWord(binary)} facts`),
    skill,
  );
  assert.doesNotMatch(skill, /[`(](?:~\/\.local\/bin\/)?prep-compact /);
});
