import assert from "node:assert/strict";
import { chownSync, existsSync, lstatSync, mkdirSync, readdirSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { HOOK_FILES, machine, ourHooks } from "./machine.ts";
import { snapshot } from "./snapshot.ts";

const OUR_FILES = [
  ".claude/skills/prep-compact/SKILL.md",
  ".claude/skills/prep-compact-gate/.claude-plugin/plugin.json",
  ".claude/skills/prep-compact-gate/hooks/hooks.json",
  ".claude/skills/prep-compact-gate/hooks/register.ts",
  ".codex/skills/prep-compact/SKILL.md",
  ".codex/skills/prep-compact/agents/openai.yaml",
];

const holds = (box, text) => Object.values(box.stored(box.home)).includes(text);

function moveToDotfiles(box, name) {
  const target = join(box.home, "dotfiles", name.replaceAll("/", "-"));
  mkdirSync(join(box.home, "dotfiles"), { recursive: true });
  renameSync(join(box.home, name), target);
  symlinkSync(target, join(box.home, name));
}

for (const name of OUR_FILES) {
  Deno.test(`a user's own ${name} is backed up and comes back, whatever it says`, () => {
    for (const text of ["", "Mine.\n", "!`prep-compact facts --session=${CLAUDE_SESSION_ID}`\n"]) {
      using box = machine();
      box.write(name, text, 0o640);
      const before = snapshot(box.home);
      for (const command of ["uninstall", "install", "install"]) {
        box.out([command]);
        assert.ok(holds(box, text), command);
      }
      assert.notEqual(box.read(name), text);
      box.out(["uninstall"]);
      assert.deepEqual(snapshot(box.home), before);
    }
  });

  Deno.test(`an edit to our ${name} is lost neither to install nor to uninstall, nor is an earlier backup`, () => {
    for (const commands of [["uninstall"], ["install", "uninstall"]]) {
      using box = machine();
      box.write(name, "Mine.\n");
      box.out(["install"]);
      const edited = `${box.read(name)}\nAnd this.\n`;
      box.write(name, edited);
      const said = commands.map((command) => box.out([command])).at(-1);
      assert.equal(box.read(name), edited);
      assert.equal(box.read(`${name}.prep-compact-backup`), "Mine.\n");
      assert.ok(said.includes(`Kept ${join(box.home, name)}.prep-compact-backup`), said);
    }
  });
}

Deno.test("a user's policy that equals ours by chance stays", () => {
  using box = machine(["codex"]);
  box.write(".codex/skills/prep-compact/agents/openai.yaml", "policy:\n  allow_implicit_invocation: false\n");
  const before = snapshot(box.home);
  for (const command of ["uninstall", "install", "install", "uninstall"]) box.out([command]);
  assert.deepEqual(snapshot(box.home), before);
});

Deno.test("our files are still ours after git has given them CRLF line ends", () => {
  using box = machine();
  const before = snapshot(box.home);
  box.out(["install"]);
  for (const name of OUR_FILES) box.write(name, box.read(name).replaceAll("\n", "\r\n"));
  box.out(["uninstall"]);
  assert.deepEqual(snapshot(box.home), before);
});

for (const [host, file] of Object.entries(HOOK_FILES)) {
  Deno.test(`${host}: settings that replaced the installed ones get a backup of their own`, () => {
    using box = machine([host]);
    const versions = ['{ "a": 1 }', '{ "b": 2, "hooks": {} }', '{ "c": 3, "hooks": { "Stop": [] } }'];
    for (const text of versions) {
      box.write(file, text);
      box.out(["install"]);
    }
    box.out(["uninstall"]);
    assert.equal(box.read(file), versions[2]);
    for (const text of versions) assert.ok(holds(box, text), text);
  });

  Deno.test(`${host}: a command of the user's that ends in our hook is not ours`, () => {
    using box = machine([host]);
    const command = `'/my bin/log' && '/my bin/prep-compact' hook ${host}`;
    const text = JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: "command", command }] }] } });
    box.write(file, text);
    box.out(["install"]);
    assert.ok(box.read(file).includes(command));
    box.out(["uninstall"]);
    assert.equal(box.read(file), text);
  });

  Deno.test(`${host}: settings that were since moved into dotfiles outlive uninstall, and so does the link`, () => {
    for (const moved of [file, `.${host}`]) {
      for (const original of [undefined, '{ "a": 1 }\n']) {
        using box = machine([host]);
        if (original) box.write(file, original);
        box.out(["install"]);
        moveToDotfiles(box, moved);
        box.out(["uninstall"]);
        assert.ok(lstatSync(join(box.home, moved)).isSymbolicLink());
        assert.equal(box.read(file), original ?? "{}\n");
      }
    }
  });
}

Deno.test("a skill that was moved into dotfiles and linked stays, and uninstall says so", () => {
  using box = machine(["claude"]);
  box.out(["install"]);
  moveToDotfiles(box, OUR_FILES[0]);
  assert.match(box.out(["uninstall"]), /Kept .*SKILL\.md: it is a link/);
  assert.ok(existsSync(join(box.home, OUR_FILES[0])));
});

Deno.test("run as root, all that we write keeps or takes the user's owner and group", {
  ignore: process.geteuid() !== 0,
}, () => {
  using box = machine(["claude"]);
  const settings = box.write(HOOK_FILES.claude, '{ "model": "opus" }\n');
  const names = () => ["", ...readdirSync(box.home, { recursive: true })];
  for (const name of names()) chownSync(join(box.home, name), 1234, 2345);
  chownSync(settings, 1234, 3456);
  for (
    const args of [["install", "--provider", "extractive"], ["install", "--host", "codex"], ["uninstall"]]
  ) {
    box.out(args);
    assert.equal(ourHooks(settings).length > 0, args[0] === "install");
    for (const name of names()) {
      const { uid, gid } = lstatSync(join(box.home, name));
      assert.deepEqual([uid, gid], [1234, name.startsWith(HOOK_FILES.claude) ? 3456 : 2345], name);
    }
  }
});
